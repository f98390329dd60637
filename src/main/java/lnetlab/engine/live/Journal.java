package lnetlab.engine.live;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.app.workload.OpFact;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.host.RunFact;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.lnet.LnetFact;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;

/** Keeps the latest events of a live cluster in words, and announces those that matter. */
final class Journal implements History {
  private static final int MOST_EVENTS = 50;

  private final Recording recording;
  private final NodeWatch watch;
  private final Consumer<String> announcer;
  private final Set<List<Integer>> disconnected = new HashSet<>();
  private final Deque<Status.Entry> latest = new ArrayDeque<>();
  private final Map<Integer, RunFact.Booted> boots = new HashMap<>();
  private int violationsTold;

  /**
   * The lag that is worth the next word. It doubles, so that a long one does not fill the screen.
   */
  private long notableLag = Time.SECOND;

  Journal(Recording recording, NodeWatch watch, Consumer<String> announcer) {
    this.watch = watch;
    this.recording = recording;
    this.announcer = announcer;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    Scenario scenario = recording.scenario();
    if (fact instanceof OpFact.OpStarted started) {
      recording.noteStarted(started.op());
      if (started.op().ordinal() == 1
          && scenario.ops().sourceOf(started.op()).entry().firstStream() == started.op().stream()) {
        note(
            time,
            scenario.nodes().name(node)
                + " starts "
                + scenario.ops().sourceOf(started.op()).entry().id());
      }
    } else if (fact instanceof OpFact.OpEnded ended) {
      long waited = watch.ageOf(ended.op(), time);
      if (ended.status() != 0 || waited >= Time.SECOND) {
        note(
            time,
            scenario.ops().name(ended.op())
                + (ended.status() == 0
                    ? " succeeds, after a wait of " + Durations.rough(waited)
                    : " fails with " + Errno.describe(ended.status())));
      }
    } else if (fact instanceof LnetFact.RouteChanged route) {
      note(
          time,
          "on %s, the route to %s through %s %s"
              .formatted(
                  scenario.nodes().name(node),
                  route.net(),
                  route.gateway(),
                  route.up() ? "comes up" : "goes down"));
    } else if (fact instanceof RpcFact.StateEntered entered) {
      List<Integer> pair = List.of(node, entered.target());
      if (entered.state() == ImportState.DISCONN
          ? disconnected.add(pair)
          : entered.state() == ImportState.FULL && disconnected.remove(pair)) {
        note(
            time,
            scenario.nodes().name(node)
                + (disconnected.contains(pair) ? " loses" : " regains")
                + " its connection to "
                + scenario.nodes().name(entered.target()));
      }
    } else if (fact instanceof RpcFact.Evicted evicted) {
      announce(
          time,
          scenario.nodes().name(node)
              + " evicts "
              + scenario.nodes().name(evicted.client().node()));
    } else if (fact instanceof RunFact.PoweredOff) {
      note(time, scenario.nodes().name(node) + " is off");
    } else if (fact instanceof CommandFact.CommandStarted started) {
      announce(time, scenario.nodes().name(node) + " runs " + started.line());
    } else if (fact instanceof RunFact.FaultChanged change) {
      announce(time, describe(change.fault()) + (change.active() ? ", begins" : ", ends"));
    } else if (fact instanceof FaultFired fired && !fired.op().isNone()) {
      note(time, describe(fired.fault()) + ", strikes " + scenario.ops().name(fired.op()));
    } else if (fact instanceof RunFact.Booted booted) {
      boots.put(node, booted);
      note(time, scenario.nodes().name(node) + " boots into " + booted.release());
    }
  }

  String describe(int fault) {
    return "fault " + fault + ", the " + recording.scenario().faults().get(fault).summary();
  }

  RunFact.Booted lastBoot(int node) {
    return requireNonNull(boots.get(node));
  }

  void announceNew(List<Violation> violations) {
    for (; violationsTold < violations.size(); violationsTold++) {
      Violation violation = violations.get(violationsTold);
      announce(
          violation.time(),
          "VIOLATION, " + Names.of(violation.kind()) + ": " + violation.message());
    }
  }

  void watchLag(long time, long lag) {
    if (lag >= notableLag) {
      notableLag = 2 * lag;
      announce(
          time,
          String.format(
              Locale.ROOT, "lagging %.1f s behind the wall clock", (double) lag / Time.SECOND));
    } else if (notableLag > Time.SECOND && lag < Time.SECOND / 10) {
      notableLag = Time.SECOND;
      announce(time, "level with the wall clock again");
    }
  }

  void announce(long time, String text) {
    announcer.accept(note(time, text).toString());
  }

  private Status.Entry note(long time, String text) {
    if (latest.size() == MOST_EVENTS) {
      latest.removeFirst();
    }
    latest.add(new Status.Entry(Time.seconds(time), Names.printable(text)));
    return latest.getLast();
  }

  List<Status.Entry> latest() {
    return List.copyOf(latest);
  }
}
