package lnetlab.engine.run;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.history.History;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.host.RunFact;
import lnetlab.host.Software;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.RebootStep;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Outage;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.Rollout;
import org.jspecify.annotations.Nullable;

/**
 * The faults that have begun and not ended, and what they do to whole nodes. It switches the power,
 * and tells each node that is on of the faults that act on it.
 *
 * <p>A search copies it at every branch, so its set of faults is immutable and can be shared.
 */
final class FaultsInForce implements State {
  private static final int NO_FAULT = -1;

  /**
   * What is known of a node.
   *
   * @param software what it last booted into, if a fault changed that
   * @param latest of the faults that replace each other, the one that began last
   * @param latestTold whether the node has heard of that one
   */
  private record Power(
      int outages,
      int boot,
      @NotHashed("it follows from the boots") @Nullable Software software,
      @NotHashed("a search hashes the faults that it has begun") int latest,
      boolean latestTold) {
    Power withLatest(int fault, boolean told) {
      return new Power(outages, boot, software, fault, told);
    }
  }

  /** A reboot that is under way, and the next step of its {@link Rollout}. */
  private record Rolling(int fault, @PointInTime long began, int step) {
    Rollout rollout(Scenario scenario) {
      return requireNonNull(scenario.faults().get(fault).plan().rollout());
    }

    long due(Scenario scenario) {
      return step < rollout(scenario).steps() ? began + rollout(scenario).timeOf(step) : Time.NEVER;
    }
  }

  private final Engine engine;
  private final List<Rolling> reboots = new ArrayList<>(0);
  private Power[] power = new Power[0];

  @NotHashed("it follows from the time, and a search hashes the faults that it has begun")
  private BigInteger active = BigInteger.ZERO;

  FaultsInForce(Engine engine) {
    this.engine = engine;
  }

  boolean has(int fault) {
    return active.testBit(fault);
  }

  boolean isOn(int node) {
    return power.length > 0 && power[node].outages() == 0;
  }

  /** Starts the run. */
  void bootAll(Scenario scenario, long now) {
    power = new Power[scenario.nodes().size()];
    Arrays.fill(power, new Power(0, 0, null, NO_FAULT, false));
    IntStream.range(0, power.length).forEach(node -> boot(node, scenario, now));
  }

  /** Begins the fault, or ends it if it is in force. */
  void flip(FaultInfo fault, Scenario scenario, NamedTimes namedTimes, long now) {
    active = active.flipBit(fault.number());
    boolean begins = has(fault.number());
    engine.add(now, History.NO_NODE, new RunFact.FaultChanged(fault.number(), begins));
    if (fault.edges() == Edges.REBOOT) {
      if (begins) {
        reboots.add(new Rolling(fault.number(), now, 0));
      } else {
        finishReboot(fault, scenario, namedTimes, now);
      }
      return;
    }
    for (int node : fault.nodes()) {
      if (fault.edges() == Edges.POWER) {
        switchPower(node, fault, begins, scenario, namedTimes, now);
        continue;
      }
      if (fault.edges() == Edges.TOLD_LATEST && begins) {
        power[node] = power[node].withLatest(fault.number(), isOn(node));
      }
      if (isOn(node)) {
        tell(node, now, new FaultEdge(fault.number(), begins, false));
      }
    }
    if (begins && fault.kind().rules().silences()) {
      announceOutage(fault, fault.nodes(), scenario, now);
    }
  }

  /** When a reboot next has something to do. */
  long nextStep(Scenario scenario) {
    long next = Time.NEVER;
    for (Rolling reboot : reboots) {
      next = Math.min(next, reboot.due(scenario));
    }
    return next;
  }

  void takeSteps(Scenario scenario, NamedTimes namedTimes, long now) {
    for (int i = 0; i < reboots.size(); i++) {
      while (reboots.get(i).due(scenario) <= now) {
        reboots.set(i, take(reboots.get(i), scenario, namedTimes, now));
      }
    }
  }

  /**
   * A node that has begun to shut down goes through with it, and boots now. The later batches stay
   * as they are.
   */
  private void finishReboot(FaultInfo fault, Scenario scenario, NamedTimes namedTimes, long now) {
    Rolling reboot =
        reboots.stream().filter(each -> each.fault() == fault.number()).findFirst().orElseThrow();
    reboots.remove(reboot);
    while (reboot.rollout(scenario).kindOf(reboot.step()).compareTo(Rollout.Step.SHUT_DOWN) > 0) {
      reboot = take(reboot, scenario, namedTimes, now);
    }
  }

  private Rolling take(Rolling reboot, Scenario scenario, NamedTimes namedTimes, long now) {
    FaultInfo fault = scenario.faults().get(reboot.fault());
    Rollout rollout = reboot.rollout(scenario);
    Rollout.Step step = rollout.kindOf(reboot.step());
    int[] nodes = rollout.nodesOf(reboot.step());
    // With no time to drain, one event has both steps, so that their order is certain.
    RebootStep.Part first =
        step == Rollout.Step.PREPARE || rollout.drain() == 0
            ? RebootStep.Part.PREPARE
            : RebootStep.Part.UNMOUNT;
    RebootStep.Part last =
        step == Rollout.Step.PREPARE ? RebootStep.Part.PREPARE : RebootStep.Part.UNMOUNT;
    for (int node : nodes) {
      if (step == Rollout.Step.POWER_OFF || step == Rollout.Step.BOOT) {
        switchPower(node, fault, step == Rollout.Step.POWER_OFF, scenario, namedTimes, now);
      } else if (isOn(node) && (step == Rollout.Step.SHUT_DOWN || rollout.drain() > 0)) {
        engine.schedule(
            Event.onNode(
                node, now, fault.number(), Hold.NONE, new RebootStep(fault.number(), first, last)));
      }
    }
    if (step == Rollout.Step.POWER_OFF
        && rollout.timeOf(reboot.step()) + reboot.began() == now
        && rollout.grace() > 0) {
      announceOutage(fault, nodes, scenario, now);
    }
    return new Rolling(reboot.fault(), reboot.began(), reboot.step() + 1);
  }

  /**
   * The news takes a latency, since a live cluster learns that a JVM was lost only after the others
   * have run that window.
   */
  private void announceOutage(FaultInfo fault, int[] nodes, Scenario scenario, long now) {
    long heard = now + scenario.fabric().links().leastLatency();
    Outage outage = new Outage(IntStream.of(nodes).sorted().toArray());
    for (NodePlan plan : scenario.plans()) {
      if (isOn(plan.node())
          && Arrays.binarySearch(outage.nodes(), plan.node()) < 0
          && plan.drivers().stream().anyMatch(Driver::keepsAlive)) {
        engine.schedule(Event.onNode(plan.node(), heard, fault.number(), Hold.NONE, outage));
      }
    }
  }

  private void switchPower(
      int node, FaultInfo fault, boolean off, Scenario scenario, NamedTimes namedTimes, long now) {
    Power before = power[node];
    int outages = before.outages() + (off ? 1 : -1);
    // An edge of this very instant is lost with the node's other events.
    boolean told =
        before.latestTold()
            && !beginsAt(scenario.faults().get(before.latest()).span(), namedTimes, now);
    power[node] =
        new Power(
            outages,
            before.boot() + (outages == 0 ? 1 : 0),
            fault.plan().upgrades().getOrDefault(node, before.software()),
            before.latest(),
            told);
    if (before.outages() == 0) {
      engine.add(now, node, new RunFact.PoweredOff());
      engine.powerOff(node);
    } else if (outages == 0) {
      boot(node, scenario, now);
    }
  }

  private static boolean beginsAt(Span span, NamedTimes namedTimes, long now) {
    return span.activeAt(now, namedTimes) && !span.activeAt(now - 1, namedTimes);
  }

  private void boot(int node, Scenario scenario, long now) {
    NodePlan plan = scenario.plans().get(node);
    Power state = power[node];
    Software software = state.software();
    if (software != null) {
      plan = plan.running(software);
    }
    engine.add(
        now, node, new RunFact.Booted(state.boot(), plan.software().build().release().toString()));
    engine.powerOn(plan, state.boot(), now);
    for (BigInteger left = active;
        left.signum() != 0;
        left = left.clearBit(left.getLowestSetBit())) {
      FaultInfo fault = scenario.faults().get(left.getLowestSetBit());
      boolean replaces = fault.edges() == Edges.TOLD_LATEST;
      if (replaces
          ? fault.number() == state.latest()
          : !fault.edges().switchesPower() && fault.actsOn(node)) {
        tell(node, now, new FaultEdge(fault.number(), true, !replaces || state.latestTold()));
      }
    }
    power[node] = state.withLatest(state.latest(), state.latest() != NO_FAULT);
  }

  private void tell(int node, long now, FaultEdge edge) {
    engine.schedule(Event.onNode(node, now, edge.fault(), Hold.NONE, edge));
  }
}
