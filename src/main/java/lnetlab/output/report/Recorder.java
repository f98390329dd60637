package lnetlab.output.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.fault.FaultInfo;
import lnetlab.host.RunFact;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.NicFact;
import lnetlab.memory.MemoryFact;
import lnetlab.net.PacketFact;
import lnetlab.net.PacketKind;
import lnetlab.net.Stage;
import lnetlab.output.dk.DkLines;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Listens to a replay, and keeps what concerns the operations in focus. */
final class Recorder implements History {
  private static final int MOST_TRANSACTIONS = 400;
  private static final int MOST_FAULT_MARKS = 40;

  private record Name(int node, int ni, int tn) {}

  final List<RecordedTn> transactions = new ArrayList<>();

  /** Marks of faults, with nodes in place of lanes. */
  final List<Timeline.Mark> faults = new ArrayList<>();

  final Map<Integer, FrameChart> frames = new TreeMap<>();
  final SiteMarks site;

  long now;

  private final Scenario scenario;
  private final Focus focus;
  private final Map<Name, RecordedTn> live = new HashMap<>();
  private final DkLines log;

  Recorder(Scenario scenario, Focus focus) {
    this.scenario = scenario;
    this.focus = focus;
    site = new SiteMarks(scenario, focus);
    log = new DkLines(scenario, this::logged);
  }

  private void logged(int node, @Nullable Fact fact, String text) {
    if (fact instanceof DriverFact own) {
      with(node, own, tn -> RecordedTn.keep(tn.lines, text));
    }
  }

  @Override
  public void add(long time, int node, Fact fact) {
    now = time;
    focus.see(time, fact);
    if (scenario.nodes().hasSites()) {
      site.add(time, node, fact);
    }
    if (fact instanceof DriverFact.Begun made) {
      if (focus.shows(made.op()) && transactions.size() < MOST_TRANSACTIONS) {
        RecordedTn tn = new RecordedTn(node, made, time, scenario.nodes().hasSites());
        transactions.add(tn);
        live.put(new Name(node, made.ni(), made.tn()), tn);
        log.add(time, node, fact);
      }
    } else if (fact instanceof MemoryFact memory) {
      frames.computeIfAbsent(node, unused -> new FrameChart(scenario, node)).add(time, memory);
    } else if (fact instanceof DriverFact own) {
      log.add(time, node, fact);
      if (!transactions.isEmpty()) {
        follow(node, own);
      }
    } else if (fact instanceof RunFact run) {
      log.add(time, node, fact);
      conducted(node, run);
    } else {
      disturbed(node, fact);
    }
  }

  private void follow(int node, DriverFact fact) {
    if (fact instanceof NicFact.PacketArrived arrived) {
      land(arrived.op(), arrived.from().node(), arrived.packet(), arrived.posted(), false);
    } else if (fact instanceof NicFact.ReceiveMatched matched) {
      boolean wrong = !matched.op().equals(matched.cause());
      land(matched.cause(), matched.from().node(), matched.packet(), matched.posted(), wrong);
      with(
          node,
          matched,
          tn -> {
            tn.receiveEnded = now;
            tn.wrong |= wrong;
          });
    } else if (fact instanceof NicFact.ReceiveWithdrawn withdrawn) {
      with(node, withdrawn, tn -> tn.receiveEnded = now);
    } else if (fact instanceof DriverFact.Broken lbug) {
      with(node, lbug, tn -> tn.wrong = true);
      halt(node);
    } else if (!live.isEmpty()) {
      with(node, fact, tn -> tn.take(now, fact));
      if (fact instanceof DriverFact.Ended freed) {
        live.remove(new Name(node, freed.ni(), freed.tn()));
      }
    }
  }

  private void with(int node, DriverFact fact, Consumer<RecordedTn> action) {
    RecordedTn tn = live.get(new Name(node, fact.ni(), fact.tn()));
    if (tn != null) {
      action.accept(tn);
    }
  }

  private void land(OpId op, int from, PacketKind kind, long posted, boolean wrong) {
    if (focus.shows(op)) {
      sentBy(from, op, kind)
          .filter(sent -> sent.posted == posted)
          .forEach(
              sent -> {
                sent.landed = now;
                sent.misdelivered = wrong;
              });
    }
  }

  private Stream<RecordedTn.Sent> sentBy(int node, OpId op, PacketKind kind) {
    return transactions.stream()
        .filter(tn -> tn.node == node && tn.made.op().equals(op))
        .flatMap(tn -> tn.sent.stream())
        .filter(sent -> sent.packet.packet().equals(kind));
  }

  private void halt(int node) {
    live.values().stream().filter(tn -> tn.node == node).forEach(tn -> tn.end = now);
    live.keySet().removeIf(name -> name.node() == node);
  }

  private void conducted(int node, RunFact fact) {
    if (fact instanceof RunFact.PoweredOff) {
      halt(node);
    } else if (fact instanceof RunFact.FaultChanged change) {
      FaultInfo fault = scenario.faults().get(change.fault());
      mark(
          fault.nodes().length == 1 ? fault.nodes()[0] : Timeline.ALL_LANES,
          fault.summary() + (change.active() ? " begins" : " ends"));
    }
  }

  private void disturbed(int node, Fact fact) {
    if (fact instanceof PacketFact.PacketStruck struck && focus.shows(struck.op())) {
      sentBy(struck.from().node(), struck.op(), struck.packet())
          .forEach(sent -> sent.struck = true);
      String part =
          switch (struck.stage()) {
            case WIRE -> "";
            case ACK -> "ack of ";
            case RECEIVE -> "completion of ";
          };
      mark(
          struck.stage() == Stage.RECEIVE ? struck.to().node() : struck.from().node(),
          part + struck.packet().toString() + (struck.dropped() ? " lost" : " held up"));
    } else if (fact instanceof HostFact.Stalled stalled && focus.shows(stalled.op())) {
      mark(node, "thread preempted at " + stalled.point().toString());
    }
  }

  /** When there are too many, those from before anything that is drawn make way. */
  private void mark(int node, String label) {
    if (faults.size() == MOST_FAULT_MARKS
        && (transactions.isEmpty() || faults.get(0).time() < transactions.get(0).start)) {
      faults.remove(0);
    }
    if (faults.size() < MOST_FAULT_MARKS) {
      faults.add(new Timeline.Mark(Timeline.NO_TN, node, now, label, Tone.FAULT));
    }
  }
}
