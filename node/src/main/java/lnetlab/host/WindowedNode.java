package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import lnetlab.core.history.Fact;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.NamedTimes;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.RecordCodec;
import lnetlab.fabric.wire.Window;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.lnd.Effects;
import lnetlab.lnd.InterfacePlan;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Node} that runs one granted window at a time, with an agenda of its own. Whoever hosts
 * it carries out the effects of each step.
 */
public final class WindowedNode implements Environment {
  private final Agenda agenda = new Agenda();
  private final List<Event> transits = new ArrayList<>();
  private final List<HistoryEntry> history = new ArrayList<>();
  private final Queue<JvmMessage> instructions = new ArrayDeque<>();
  private Durable durable = new Durable(new long[0]);
  private NamedTimes namedTimes = NamedTimes.EMPTY;
  private List<Event> mail = List.of();
  private @Nullable Node node;
  private long end;
  private boolean inspected;

  public void open(Window.Work work) {
    end = work.end();
    instructions.addAll(work.instructions());
    mail = work.events();
  }

  /** Begins the window's next step, or gives false if it has none left. */
  public boolean beginStep(Effects out) {
    while (!instructions.isEmpty()) {
      if (follow(instructions.remove(), out)) {
        return true;
      }
    }
    if (!mail.isEmpty()) {
      mail.forEach(event -> agenda.add(event, namedTimes));
      mail = List.of();
    }
    if (agenda.nextTime() >= end) {
      return false;
    }
    node().begin(agenda.take(), out);
    return true;
  }

  /** Whether the instruction begins a step. */
  private boolean follow(JvmMessage instruction, Effects out) {
    if (instruction instanceof NodeMessage.Update update) {
      namedTimes = update.namedTimes();
      agenda.unpark(namedTimes);
      if (update.plan() != null) {
        node().replan(update.plan());
      }
      return false;
    } else if (instruction instanceof NodeMessage.Boot boot) {
      namedTimes = boot.namedTimes();
      durable = new Durable(boot.durable());
      node = new Node(boot.plan(), boot.boot(), boot.now(), durable, this, HostChooser.NONE);
      node.boot(out);
    } else if (instruction instanceof NodeMessage.Audit audit) {
      node().describe(true, audit.time(), out);
    } else {
      inspected = true;
      node().describe(false, 0, out);
    }
    return true;
  }

  public Window.Worked close() {
    byte[] report =
        RecordCodec.encode(
            new NodeMessage.Report(history, durable.values(), inspected ? node().view() : null));
    Window.Worked worked = new Window.Worked(List.copyOf(transits), agenda.nextTime(), report);
    history.clear();
    transits.clear();
    inspected = false;
    return worked;
  }

  public Node node() {
    return requireNonNull(node);
  }

  public InterfacePlan interfacePlan(int ni) {
    return node().interfaces().get(ni);
  }

  @Override
  public void schedule(Event event) {
    if (event.isOnPort()) {
      transits.add(event);
    } else {
      agenda.add(event, namedTimes);
    }
  }

  @Override
  public NamedTimes namedTimes() {
    return namedTimes;
  }

  @Override
  public void add(long time, int at, Fact fact) {
    history.add(new HistoryEntry(time, at, fact));
  }
}
