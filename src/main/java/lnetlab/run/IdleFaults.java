package lnetlab.run;

import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.conduct.Director;
import lnetlab.conduct.RunFact;
import lnetlab.history.Fact;
import lnetlab.history.FaultFired;
import lnetlab.history.FaultHidden;
import lnetlab.history.History;
import lnetlab.input.Names;
import lnetlab.scenario.FaultInfo;
import lnetlab.scenario.FaultKind;
import lnetlab.scenario.MomentSlot;

/** Notices the faults and triggers that did nothing, or less than their file says. */
final class IdleFaults implements History {
  /** A node lost its power while these faults were active. */
  private record Outage(int node, BitSet faults) {}

  private final Int2LongOpenHashMap firstFired = new Int2LongOpenHashMap();
  private final Map<Integer, FaultHidden> firstHidden = new TreeMap<>();
  private final BitSet active = new BitSet();
  private final List<Outage> outages = new ArrayList<>();
  private final BitSet begun = new BitSet();
  private final List<Integer> abandoned = new ArrayList<>();

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof FaultFired fired) {
      firstFired.putIfAbsent(fired.fault(), time);
    } else if (fact instanceof RunFact.FaultChanged changed) {
      begun.set(changed.fault());
      active.set(changed.fault(), changed.active());
    } else if (fact instanceof RunFact.PoweredOff) {
      outages.add(new Outage(node, (BitSet) active.clone()));
    } else if (fact instanceof FaultHidden hidden) {
      firstHidden.putIfAbsent(hidden.fault(), hidden);
    } else if (fact instanceof RunFact.TriggerAbandoned trigger) {
      abandoned.add(trigger.fault());
    }
  }

  /** The faults of the file that never took effect. Those that chaos drew often miss. */
  List<FaultInfo> unfired(Director director) {
    return director.scenario().faults().stream()
        .filter(fault -> !fault.drawn() && !tookEffect(fault, director))
        .toList();
  }

  private boolean tookEffect(FaultInfo fault, Director director) {
    if (fault.kind() == FaultKind.POWER_OFF) {
      return begun.get(fault.number());
    }
    // A pause that ends by a trigger reports only then, and a power-off takes that report away.
    if (fault.kind() == FaultKind.PAUSE
        && !director.scenario().moments().isKnown(fault.span().until())
        && director.moments().isKnown(fault.span().until())
        && outages.stream()
            .anyMatch(
                outage -> outage.faults().get(fault.number()) && fault.actsOn(outage.node()))) {
      return true;
    }
    // A delay holds nothing if its time comes before the packet could have arrived anyway.
    long released = director.moments().timeOf(MomentSlot.FAULT_RELEASE.of(fault.number()));
    return firstFired.containsKey(fault.number())
        && (fault.kind() != FaultKind.DELAY
            || released >= firstFired.get(fault.number()) + director.lookahead());
  }

  List<String> warnings(Director director, List<FaultInfo> unfired) {
    List<FaultInfo> faults = director.scenario().faults();
    List<String> warnings = new ArrayList<>();
    for (FaultInfo fault : unfired) {
      boolean idle =
          begun.get(fault.number())
              && (fault.kind() == FaultKind.PARTITION || fault.kind() == FaultKind.PAUSE);
      warnings.add(
          fault.place()
              + ": the "
              + fault.summary()
              + " never fired"
              + (idle ? ": it touched no traffic" : ""));
    }
    for (FaultHidden hidden : firstHidden.values()) {
      FaultInfo fault = faults.get(hidden.fault());
      FaultInfo earlier = faults.get(hidden.by());
      if (!fault.drawn()) {
        warnings.add(
            "%s: the %s was hidden for %s: the earlier %s (%s) had already taken what it selected"
                .formatted(
                    fault.place(),
                    fault.summary(),
                    director.scenario().ops().name(hidden.op()),
                    earlier.summary(),
                    earlier.place()));
      }
    }
    for (int number : abandoned) {
      FaultInfo fault = faults.get(number);
      warnings.add(
          fault.place()
              + ": the trigger of the "
              + fault.summary()
              + " never came, so it ended when nothing else was left");
    }
    director.unresolvedTriggers().stream()
        .filter(trigger -> trigger.releases() < 0)
        .forEach(
            trigger ->
                warnings.add(
                    trigger.place()
                        + ": the event "
                        + Names.of(trigger.event())
                        + " that this waits for never came"));
    return warnings;
  }
}
