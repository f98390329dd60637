package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.IntFunction;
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
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.Kernel;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Ports;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Node} that runs one granted window at a time, with an agenda of its own. Whoever hosts
 * it gives its drivers their ports.
 */
public final class WindowedNode implements Environment {
  private final Agenda agenda = new Agenda();
  private final List<Event> transits = new ArrayList<>();
  private final List<HistoryEntry> history = new ArrayList<>();
  private final Queue<JvmMessage> instructions = new ArrayDeque<>();
  private final Stepper stepper;
  private Durable durable = new Durable(Durable.Saved.NOTHING);
  private NamedTimes namedTimes = NamedTimes.EMPTY;
  private List<Event> mail = List.of();
  private @Nullable Node node;
  private long end;
  private boolean inspected;
  private boolean detailed;
  private long lastDetail;

  public WindowedNode(IntFunction<Ports> portsOfDrivers) {
    stepper = new Stepper(portsOfDrivers);
  }

  /** Runs a window, and gives false if an actor has the turn before that is over. */
  public boolean run(Window.Work work) {
    end = work.end();
    instructions.addAll(work.instructions());
    mail = work.events();
    return runSteps();
  }

  /** The same, once that actor has answered. */
  public boolean resume() {
    errands().resume();
    stepper.carryOn();
    return runSteps();
  }

  private boolean runSteps() {
    while (!errands().isSuspended()) {
      if (!instructions.isEmpty()) {
        follow(instructions.remove());
      } else if (!mail.isEmpty()) {
        mail.forEach(event -> agenda.add(event, namedTimes));
        mail = List.of();
      } else if (agenda.nextTime() < end) {
        stepper.step(node(), agenda.take());
      } else {
        return true;
      }
    }
    return false;
  }

  private void follow(JvmMessage instruction) {
    if (instruction instanceof NodeMessage.Update update) {
      namedTimes = update.namedTimes();
      agenda.unpark(namedTimes);
      if (update.plan() != null) {
        node().replan(update.plan());
      }
    } else if (instruction instanceof NodeMessage.Boot boot) {
      namedTimes = boot.namedTimes();
      detailed = boot.detailed();
      durable = new Durable(boot.durable());
      node =
          new Node(boot.plan(), boot.boot(), boot.now(), durable, this, HostChooser.NONE, stepper);
      stepper.boot(node);
    } else if (instruction instanceof NodeMessage.Audit audit) {
      stepper.audit(node(), audit.time());
    } else if (instruction instanceof NodeMessage.Inspect) {
      inspected = true;
      stepper.describe(node());
    } else {
      throw new IllegalArgumentException("a node has no instruction like " + instruction);
    }
  }

  public Window.Worked close() {
    byte[] report =
        RecordCodec.encode(
            new NodeMessage.Report(
                history, lastDetail, durable.saved(), inspected ? node().view() : null));
    Window.Worked worked = new Window.Worked(transits, agenda.nextTime(), report);
    history.clear();
    transits.clear();
    inspected = false;
    return worked;
  }

  private Node node() {
    return requireNonNull(node);
  }

  public Errands errands() {
    return stepper.errands();
  }

  /** The ports of the interface at this position that lead straight to the node's own parts. */
  public Ports ports(int ni) {
    return stepper.ports(ni);
  }

  /** The driver of that interface. */
  public Lnd driver(int ni) {
    return node().driver(ni);
  }

  /** What an actor must know of the step that is under way. */
  public Moment moment() {
    Kernel kernel = node().kernel();
    return new Moment(
        kernel.now(), kernel.seed(), kernel.node(), kernel.mayStall(), detailed, kernel.failLoc());
  }

  /** A node's time and the like, for a part that is away from it. */
  public record Moment(
      long now, long seed, int node, boolean mayStall, boolean detailed, FailLoc failLoc) {}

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

  @Override
  public boolean wantsDetail(long time) {
    lastDetail = time;
    return detailed;
  }
}
