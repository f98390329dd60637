package lnetlab.output.trace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import lnetlab.app.workload.OpFact;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Detail;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.World;
import lnetlab.explain.Episode;
import lnetlab.explain.FaultTimeline;
import lnetlab.host.Node;
import lnetlab.host.RunFact;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Progress;
import lnetlab.lnd.DriverFact;
import lnetlab.lnet.LnetFact;
import lnetlab.lnet.LocalNi;
import lnetlab.lnet.PeerNi;
import lnetlab.output.Explanation;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code trace.json}. Each node is a process, and one more has the faults and violations.
 */
public final class Trace implements History {
  private static final String FILE = "trace.json";

  private record Gauge(int node, String name) {}

  private record State(String name, long since) {}

  private final Map<Gauge, State> states = new LinkedHashMap<>();
  private final Map<Gauge, TraceEvents.Track> importTracks = new HashMap<>();
  private final Scenario scenario;
  private final TraceEvents events;
  private final DriverTrace transfers;
  private final int runPid;
  private final Map<Integer, TraceEvents.Track> faultTracks = new HashMap<>();
  private final FaultTimeline faults = new FaultTimeline();
  private final Map<OpId, Integer> underWay = new LinkedHashMap<>();
  private final Map<Gauge, Integer> readings = new HashMap<>();

  /** The nodes that did something in this step, each with the peers that it did it with. */
  private final Map<Integer, Set<InterfaceId>> stirred = new LinkedHashMap<>();

  private long now;
  private long facts;

  private Trace(Scenario scenario, TraceEvents events) {
    this.scenario = scenario;
    this.events = events;
    transfers = new DriverTrace(scenario, events);
    runPid = scenario.nodes().size() + 1;
  }

  public static void write(Outcome outcome, OutFolder folder, Progress progress) {
    Scenario scenario = outcome.scenario();
    try (TraceEvents events = new TraceEvents(folder.open(FILE), scenario.nodes().size() + 1)) {
      new Trace(scenario, events).play(outcome, progress);
    } catch (UncheckedIOException failure) {
      throw EmulatorFailure.writing(
          folder.path().resolve(FILE), requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder.path().resolve(FILE), failure);
    }
  }

  private void play(Outcome outcome, Progress progress) {
    NodeTable nodes = scenario.nodes();
    for (int node = 0; node < nodes.size(); node++) {
      events.process(node + 1, nodes.name(node));
      nodes.interfacesOf(node).forEach(transfers::trackOf);
    }
    events.process(runPid, scenario.name() + ": faults and violations");
    World world = new World(scenario, this);
    while (world.run(1)) {
      stirred.forEach((node, peers) -> read(node, peers, world.host(node)));
      stirred.clear();
      progress.report("Tracing", facts, outcome.facts());
    }
    transfers.finish(now);
    abandon(node -> true, "never ended");
    faults.inForce().forEach(this::endFault);
    if (!outcome.violations().isEmpty()) {
      TraceEvents.Track track = events.track(runPid, "violations");
      for (Violation each : outcome.violations()) {
        events.instant(
            track, "violation", Names.of(each.kind()) + ": " + each.message(), each.time());
      }
    }
  }

  @Override
  public void add(long time, int node, Fact fact) {
    now = time;
    facts += fact instanceof Detail ? 0 : 1;
    InterfaceId peer = InterfaceId.NOWHERE;
    if (fact instanceof DriverFact own) {
      peer = transfers.add(time, node, own);
    } else if (fact instanceof OpFact.OpStarted started) {
      underWay.put(started.op(), node);
      events.edge(
          node + 1,
          true,
          scenario.ops().name(started.op()),
          time,
          Document.map(
              "op",
              Names.of(started.kind()),
              "target",
              scenario.nodes().name(started.target()),
              "size",
              started.size()));
    } else if (fact instanceof OpFact.OpEnded ended) {
      underWay.remove(ended.op());
      endOperation(ended.op(), node, Errno.describe(ended.status()));
    } else if (fact instanceof RpcFact own) {
      addOfRpc(node, own);
    } else if (fact instanceof LnetFact.CreditWait wait) {
      peer = wait.to();
    } else if (fact instanceof LnetFact.HealthChanged health && !health.local()) {
      peer = scenario.nodes().directory().find(health.nid());
    } else if (fact instanceof LnetFact.RouteChanged route) {
      show(
          node,
          "route to " + route.net() + " through " + route.gateway(),
          "up",
          route.up() ? 1 : 0);
    } else {
      addOfFaults(node, fact);
    }
    if (node != NO_NODE) {
      stirred.computeIfAbsent(node, unused -> new LinkedHashSet<>()).add(peer);
    }
  }

  /**
   * Each import has a track with its states. An eviction is a mark on that track, though the client
   * is not told.
   */
  private void addOfRpc(int node, RpcFact fact) {
    if (fact instanceof RpcFact.StateEntered entered) {
      Gauge own = importOf(node, fact);
      endState(own);
      states.put(own, new State(entered.state().name(), now));
    } else if (fact instanceof RpcFact.Evicted evicted) {
      events.instant(
          importTrack(importOf(evicted.client().node(), fact)),
          "eviction",
          "evicted by the "
              + Names.of(evicted.timer())
              + " timer, which began at "
              + Time.format(evicted.since()),
          now);
    }
  }

  private Gauge importOf(int client, RpcFact fact) {
    return new Gauge(client, "import of " + scenario.nodes().name(fact.target()));
  }

  private TraceEvents.Track importTrack(Gauge own) {
    return importTracks.computeIfAbsent(own, unused -> events.track(own.node + 1, own.name));
  }

  private void endState(Gauge own) {
    State state = states.remove(own);
    if (state != null && state.since < now) {
      events.slice(importTrack(own), "import", state.name, state.since, now, Map.of());
    } else if (state != null) {
      events.instant(importTrack(own), "import", state.name, now);
    }
  }

  private void addOfFaults(int node, Fact fact) {
    faults.add(now, node, fact);
    if (fact instanceof RunFact.PoweredOff) {
      transfers.cutOff(each -> each == node, now, "the power went");
      abandon(each -> each == node, "the power went");
    } else if (fact instanceof RunFact.FaultChanged edge && !edge.active()) {
      endFault(faults.latest(edge.fault()));
    } else if (fact instanceof FaultFired fired) {
      String whom =
          fired.op().isNone() ? scenario.nodes().name(node) : scenario.ops().name(fired.op());
      events.instant(trackOf(fired.fault()), "fault", "strikes " + whom, now);
    }
  }

  private TraceEvents.Track trackOf(int fault) {
    return faultTracks.computeIfAbsent(
        fault,
        unused ->
            events.track(
                runPid, Explanation.label(fault) + " " + scenario.faults().get(fault).summary()));
  }

  private void endFault(Episode episode) {
    int fault = episode.fault();
    events.slice(
        trackOf(fault),
        "fault",
        scenario.faults().get(fault).summary(),
        episode.from(),
        now,
        Map.of());
  }

  private void endOperation(OpId op, int node, String status) {
    events.edge(node + 1, false, scenario.ops().name(op), now, Map.of("status", status));
  }

  private void abandon(IntPredicate nodes, String reason) {
    underWay.forEach(
        (op, node) -> {
          if (nodes.test(node)) {
            endOperation(op, node, reason);
          }
        });
    underWay.values().removeIf(nodes::test);
    states.keySet().stream().filter(own -> nodes.test(own.node)).toList().forEach(this::endState);
  }

  private void read(int node, Set<InterfaceId> peers, @Nullable Node host) {
    if (host == null) {
      return;
    }
    for (LocalNi ni : host.lnet().interfaces()) {
      show(node, ni.nid() + " health", "value", ni.health().value());
      show(node, ni.nid() + " credits", "free", ni.credits().free());
    }
    for (InterfaceId peer : peers) {
      PeerNi ni =
          peer.exists() ? host.lnet().peers().find(scenario.nodes().directory().nidOf(peer)) : null;
      if (ni != null) {
        show(node, "peer " + ni.nid() + " health", "value", ni.health().value());
        show(node, "peer " + ni.nid() + " credits", "free", ni.credits().free());
      }
    }
  }

  private void show(int node, String name, String unit, int value) {
    if (!Objects.equals(readings.put(new Gauge(node, name), value), value)) {
      events.counter(node + 1, name, now, unit, value);
    }
  }
}
