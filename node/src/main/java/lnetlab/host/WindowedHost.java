package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import lnetlab.history.Fact;
import lnetlab.history.HistoryEntry;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.kfilnd.Job;
import lnetlab.time.Agenda;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import lnetlab.time.Moments;
import lnetlab.wire.JvmMessage;
import lnetlab.wire.RecordCodec;
import lnetlab.wire.Window;
import org.jspecify.annotations.Nullable;

/** A {@link Host} that runs one granted window at a time, with an agenda of its own. */
public final class WindowedHost implements Environment {
  private final Agenda agenda = new Agenda();
  private final List<Event> transits = new ArrayList<>();
  private final List<HistoryEntry> history = new ArrayList<>();
  private Durable durable = new Durable(new long[0]);
  private Moments moments = Moments.EMPTY;
  private @Nullable Host host;
  private int node;
  private long end;
  private boolean inspected;

  public void open(Window.Work work) {
    end = work.end();
    work.instructions().forEach(this::take);
    work.events().forEach(event -> agenda.add(event, moments));
  }

  private void take(JvmMessage instruction) {
    if (instruction instanceof NodeMessage.Boot boot) {
      node = boot.plan().node();
      moments = boot.moments();
      durable = new Durable(boot.durable());
      host = new Host(boot.plan(), boot.boot(), boot.now(), durable, this, HostChooser.NONE);
    } else if (instruction instanceof NodeMessage.Update update) {
      moments = update.moments();
      agenda.unpark(moments);
      if (update.plan() != null) {
        host().replan(update.plan());
      }
    } else if (instruction instanceof NodeMessage.Audit audit) {
      host().audit().ifPresent(fact -> add(audit.time(), node, fact));
    } else {
      inspected = true;
    }
  }

  /** Runs on to the next transaction event, or gives null at the end of the window. */
  public @Nullable Job nextJob() {
    Job job = host().nextJob();
    while (job == null && agenda.nextTime() < end) {
      host().begin(agenda.take());
      job = host().nextJob();
    }
    return job;
  }

  public Window.Worked close() {
    byte[] report =
        RecordCodec.encode(
            new NodeMessage.Report(history, durable.values(), inspected ? host().view() : null));
    Window.Worked worked = new Window.Worked(List.copyOf(transits), agenda.nextTime(), report);
    history.clear();
    transits.clear();
    inspected = false;
    return worked;
  }

  public Host host() {
    return requireNonNull(host);
  }

  @Override
  public void schedule(Event event) {
    if (event.isOnPort()) {
      transits.add(event);
    } else {
      agenda.add(event, moments);
    }
  }

  @Override
  public Moments moments() {
    return moments;
  }

  @Override
  public void add(long time, int at, Fact fact) {
    history.add(new HistoryEntry(time, at, fact));
  }
}
