package lnetlab.output.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.explain.Blame;
import lnetlab.host.RunFact;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverFact;
import lnetlab.logs.dk.DkLines;
import lnetlab.memory.MemoryFact;
import lnetlab.net.PacketFact;
import lnetlab.net.PacketKind;
import lnetlab.net.Stage;
import lnetlab.nic.NicFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/** Listens to a replay, and keeps what concerns the operations in focus. */
final class Recorder implements History {
  private static final int MOST_TRANSACTIONS = 400;
  private static final int MOST_FAULT_MARKS = 40;

  private record Name(int node, int ni, int tn) {}

  final List<RecordedTn> transactions = new ArrayList<>();

  /** Marks of operations and of what struck them, with nodes in place of lanes. */
  final List<Timeline.Mark> marks = new ArrayList<>();

  final Map<Integer, FrameChart> frames = new TreeMap<>();
  final SiteMarks site;

  long now;

  private final Scenario scenario;
  private final Focus focus;
  private final Map<Name, RecordedTn> live = new HashMap<>();
  private final DkLines log;
  private final Set<FaultFired> strikes = new HashSet<>();
  private int faultMarks;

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
      if (run instanceof RunFact.PoweredOff) {
        halt(node);
      }
    } else if (fact instanceof OpFact op && focus.shows(op.op())) {
      ofOperation(node, op);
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

  private void ofOperation(int node, OpFact fact) {
    String name = scenario.ops().name(fact.op());
    if (fact instanceof OpFact.OpStarted && !focus.isWhole()) {
      marks.add(new Timeline.Mark(Timeline.NO_TN, node, now, name + " starts", Tone.PLAIN));
    } else if (fact instanceof OpFact.OpEnded ended) {
      boolean well = ended.status() == 0;
      String end = name + (well ? " succeeds" : " fails " + Errno.describe(ended.status()));
      marks.add(new Timeline.Mark(Timeline.NO_TN, node, now, end, well ? Tone.GOOD : Tone.FAILED));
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
    } else if (fact instanceof FaultFired fired && focus.isWhole()) {
      FaultInfo fault = scenario.faults().get(fired.fault());
      if (fault.edges() != Edges.NONE && !Blame.lasts(fault) && strikes.add(fired)) {
        mark(node, "the " + fault.summary() + " strikes");
      }
    }
  }

  private void mark(int node, String label) {
    if (faultMarks++ < MOST_FAULT_MARKS) {
      marks.add(new Timeline.Mark(Timeline.NO_TN, node, now, label, Tone.FAULT));
    }
  }
}
