package lnetlab.conduct;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import lnetlab.files.FileFact;
import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.history.FaultFired;
import lnetlab.history.History;
import lnetlab.host.NodePlan;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostFault;
import lnetlab.scenario.FaultInfo;
import lnetlab.scenario.FaultKind;
import lnetlab.scenario.MomentSlot;
import lnetlab.scenario.OpEvent;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.Software;
import lnetlab.scenario.Trigger;
import lnetlab.time.Event;
import lnetlab.time.Hold;
import lnetlab.time.Moments;
import lnetlab.time.Span;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * Decides what comes next in a run, and when it is over. It begins and ends faults, switches the
 * power, and resolves triggers from the history.
 *
 * <p>A search copies it at every branch. So it never changes an array or a list in place, and a
 * copy can share them.
 */
public final class Director implements Cloneable {
  /** Whether a node has power, and what it last booted into. */
  private record Power(int outages, int boot, @Nullable Software software) {}

  private final Machinery machinery;
  private final long lookahead;
  private Scenario scenario;
  private Moments moments;
  private List<Trigger> waiting;
  private Power[] power = new Power[0];
  private BitSet active = new BitSet();
  private BitSet fired = new BitSet();
  private @Nullable ObjectStore store;
  private long lastEdge = -1;
  private long nextEdge;
  private long lastFact;

  public Director(Scenario scenario, Machinery machinery) {
    this.scenario = scenario;
    this.machinery = machinery;
    lookahead = scenario.fabric().links().leastLatency();
    moments = scenario.moments();
    waiting = scenario.triggers();
  }

  public Director copy() {
    try {
      Director copy = (Director) clone();
      copy.store = store == null ? null : new ObjectStore(store);
      return copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public Scenario scenario() {
    return scenario;
  }

  public Moments moments() {
    return moments;
  }

  public long lookahead() {
    return lookahead;
  }

  /** When {@link #advance} is next needed. */
  public long nextEdge() {
    return nextEdge;
  }

  /** The time of the last thing that happened. */
  public long lastFact() {
    return lastFact;
  }

  /** The scenario's {@code until}, as far as it is known. */
  public long end() {
    return moments.timeOf(MomentSlot.END.of(0));
  }

  public boolean isOn(int node) {
    return power.length > 0 && power[node].outages() == 0;
  }

  public boolean hasFired(int fault) {
    return fired.get(fault);
  }

  public List<Trigger> unresolvedTriggers() {
    return waiting;
  }

  /** Takes on a scenario that has more faults or operations, or more times fixed, than this one. */
  public void replan(Scenario longer) {
    scenario = longer;
    moments = moments.overlaidWith(longer.moments());
    onMomentsChanged();
  }

  public void resolve(int moment, long time) {
    moments = moments.with(moment, time);
    onMomentsChanged();
  }

  private void onMomentsChanged() {
    waiting =
        scenario.triggers().isEmpty()
            ? List.of()
            : scenario.triggers().stream()
                .filter(trigger -> !moments.isKnown(trigger.moment()))
                .toList();
    if (lastEdge >= 0) {
      findNextEdge();
    }
    machinery.momentsChanged();
  }

  /** The time of the next edge or event, given the next event's, or never if the run is over. */
  public long nextTime(long nextEvent) {
    long next = Math.min(nextEvent, nextEdge);
    if (nextEvent == Time.NEVER && end() == Time.NEVER && !hasEdgeThatMatters()) {
      return Time.NEVER;
    }
    return next < end() || lastEdge < 0 ? next : Time.NEVER;
  }

  /**
   * A repeating fault would go on for ever, so with nothing else to do only its first round counts.
   */
  private boolean hasEdgeThatMatters() {
    if (lastEdge < 0 || nextEdge == Time.NEVER) {
      return lastEdge < 0;
    }
    return scenario.faults().stream()
        .anyMatch(
            fault -> {
              Span span = fault.span();
              return fault.kind().hasEdges()
                  && span.nextChange(lastEdge, moments) != Time.NEVER
                  && (span.every() == 0
                      || active.get(fault.number())
                      || moments.timeOf(span.at()) > lastEdge
                      || moments.isKnown(span.stop()));
            });
  }

  /**
   * With nothing else to do, lets go of one thing that waits for a trigger which has not come. A
   * fix often takes that event away, and the wait must not then pass for a hang.
   */
  public boolean abandonTrigger() {
    Optional<Trigger> holding = holdingTrigger();
    if (holding.isEmpty() || end() != Time.NEVER) {
      return false;
    }
    long now = lastFact;
    machinery.add(now, History.NO_NODE, new RunFact.TriggerAbandoned(holding.get().releases()));
    resolve(holding.get().moment(), now + lookahead);
    return true;
  }

  private Optional<Trigger> holdingTrigger() {
    return waiting.isEmpty()
        ? Optional.empty()
        : waiting.stream()
            .filter(
                trigger ->
                    trigger.releases() >= 0
                        && (fired.get(trigger.releases()) || active.get(trigger.releases())))
            .findFirst();
  }

  /** Whether a run that is over had nothing left to do, so that what is unfinished is stuck. */
  public boolean isSettled(long nextEvent) {
    return nextEvent == Time.NEVER && !hasEdgeThatMatters() && holdingTrigger().isEmpty();
  }

  /** Carries out the edges of this instant, which come before all its events. */
  public void advance(long now) {
    if (lastEdge < 0) {
      power = new Power[scenario.nodes().size()];
      Arrays.fill(power, new Power(0, 0, null));
      IntStream.range(0, power.length).forEach(node -> boot(node, now));
    }
    lastEdge = now;
    // Power comes last, so that a node which boots learns of each active fault exactly once.
    for (boolean powerEdges : new boolean[] {false, true}) {
      for (FaultInfo fault : scenario.faults()) {
        if (fault.kind().hasEdges()
            && (fault.kind() == FaultKind.POWER_OFF) == powerEdges
            && fault.span().activeAt(now, moments) != active.get(fault.number())) {
          flip(fault, now);
        }
      }
    }
    findNextEdge();
  }

  private void findNextEdge() {
    nextEdge = Time.NEVER;
    for (FaultInfo fault : scenario.faults()) {
      if (fault.kind().hasEdges()) {
        nextEdge = Math.min(nextEdge, fault.span().nextChange(lastEdge, moments));
      }
    }
  }

  private void flip(FaultInfo fault, long now) {
    active = flipped(active, fault.number());
    boolean begins = active.get(fault.number());
    machinery.add(now, History.NO_NODE, new RunFact.FaultChanged(fault.number(), begins));
    if (fault.kind().firesByBeginning()) {
      markFired(fault.number());
    }
    if (fault.kind() == FaultKind.POWER_OFF) {
      power = power.clone();
      IntStream.of(fault.nodes()).forEach(node -> switchPower(node, begins, fault, now));
    } else {
      IntStream.of(fault.nodes())
          .filter(this::isOn)
          .forEach(node -> tell(node, now, new FaultEdge(fault.number(), begins, false)));
    }
  }

  private void switchPower(int node, boolean off, FaultInfo fault, long now) {
    Power before = power[node];
    int outages = before.outages() + (off ? 1 : -1);
    power[node] =
        new Power(
            outages,
            before.boot() + (outages == 0 ? 1 : 0),
            fault.upgrades().getOrDefault(node, before.software()));
    if (before.outages() == 0) {
      machinery.add(now, node, new RunFact.PoweredOff());
      machinery.powerOff(node);
    } else if (outages == 0) {
      boot(node, now);
    }
  }

  private void boot(int node, long now) {
    NodePlan plan = scenario.plans().get(node);
    Software software = power[node].software();
    if (software != null) {
      plan = plan.running(software.driver(), software.lnet());
    }
    machinery.add(now, node, new RunFact.Booted(power[node].boot(), plan.driver().release()));
    machinery.powerOn(plan, power[node].boot(), now);
    for (HostFault fault : plan.faults()) {
      if (active.get(fault.number())) {
        tell(node, now, new FaultEdge(fault.number(), true, true));
      }
    }
  }

  private void tell(int node, long now, FaultEdge edge) {
    machinery.schedule(Event.onNode(node, now, edge.fault(), Hold.NONE, edge));
  }

  /** Follows the history, for triggers and for the store. */
  public void observe(long time, int node, Fact fact) {
    lastFact = time;
    if (fact instanceof FaultFired firing) {
      markFired(firing.fault());
    } else if (fact instanceof FileFact.BlockStored stored) {
      machinery.schedule(store().store(stored, node, diskDone(time)));
    } else if (fact instanceof FileFact.BlockRequested wanted) {
      machinery.schedule(store().load(wanted, node, diskDone(time)));
    } else if (!waiting.isEmpty()) {
      resolveTriggers(time, OpEvent.in(fact));
    }
  }

  private void resolveTriggers(long time, OpEvent.@Nullable Occurrence occurrence) {
    for (Trigger trigger : waiting) {
      if (occurrence != null && trigger.isMetBy(occurrence)) {
        resolve(trigger.moment(), time + Math.max(trigger.plus(), lookahead));
      }
    }
  }

  private void markFired(int fault) {
    if (!fired.get(fault)) {
      fired = flipped(fired, fault);
    }
  }

  private long diskDone(long time) {
    return time + Math.max(scenario.diskDelay(), lookahead);
  }

  private ObjectStore store() {
    if (store == null) {
      store = new ObjectStore();
    }
    return store;
  }

  private static BitSet flipped(BitSet bits, int index) {
    BitSet copy = (BitSet) bits.clone();
    copy.flip(index);
    return copy;
  }

  /** Hashes what the run has changed. The faults that a search adds are the search's to hash. */
  public void hashInto(Hasher hasher) {
    for (Power each : power) {
      hasher.add(each.outages(), each.boot());
    }
    for (Trigger trigger : scenario.triggers()) {
      hasher.addTime(Math.max(moments.timeOf(trigger.moment()), hasher.origin()));
      hasher.add(trigger.releases() >= 0 && fired.get(trigger.releases()));
    }
    hasher.add(store);
  }
}
