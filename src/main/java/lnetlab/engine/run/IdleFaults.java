package lnetlab.engine.run;

import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FaultHidden;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.fault.Evidence;
import lnetlab.fault.FaultInfo;
import lnetlab.host.RunFact;
import lnetlab.io.Names;
import lnetlab.plan.TimeSlot;
import lnetlab.result.Result;

/** Notices the faults and triggers that did nothing, or less than their file says. */
final class IdleFaults implements History {
  /** A node lost its power while these faults were active. */
  private record Outage(int node, BitSet faults) {}

  private final Int2LongOpenHashMap firstFired = new Int2LongOpenHashMap();
  private final Map<Integer, FaultHidden> firstHidden = new TreeMap<>();
  private final BitSet active = new BitSet();
  private final List<Outage> outages = new ArrayList<>();
  private final Int2LongOpenHashMap begun = new Int2LongOpenHashMap();
  private final List<Integer> abandoned = new ArrayList<>();

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof FaultFired fired) {
      firstFired.putIfAbsent(fired.fault(), time);
    } else if (fact instanceof RunFact.FaultChanged changed) {
      begun.putIfAbsent(changed.fault(), time);
      active.set(changed.fault(), changed.active());
    } else if (fact instanceof RunFact.PoweredOff) {
      outages.add(new Outage(node, (BitSet) active.clone()));
    } else if (fact instanceof FaultHidden hidden) {
      firstHidden.putIfAbsent(hidden.fault(), hidden);
    } else if (fact instanceof RunFact.TriggerAbandoned trigger) {
      abandoned.add(trigger.fault());
    }
  }

  /** The faults of the file that never took effect. One that chaos drew may miss. */
  List<FaultInfo> unfired(FaultScheduler scheduler) {
    return scheduler.scenario().faults().stream()
        .filter(fault -> !fault.drawn() && !fault.fault().tookEffect(new Seen(fault, scheduler)))
        .toList();
  }

  List<Result.FaultRun> describe(FaultScheduler scheduler) {
    return scheduler.scenario().faults().stream()
        .map(
            fault -> {
              Int2LongOpenHashMap times = Blame.lasts(fault) ? begun : firstFired;
              return new Result.FaultRun(
                  Names.of(fault.kind()),
                  fault.fault().tookEffect(new Seen(fault, scheduler)),
                  fault.drawn(),
                  fault.summary(),
                  times.containsKey(fault.number())
                      ? Time.seconds(times.get(fault.number()))
                      : null);
            })
        .toList();
  }

  private final class Seen implements Evidence {
    private final FaultInfo fault;
    private final FaultScheduler scheduler;

    Seen(FaultInfo fault, FaultScheduler scheduler) {
      this.fault = fault;
      this.scheduler = scheduler;
    }

    @Override
    public boolean begun() {
      return begun.containsKey(fault.number());
    }

    @Override
    public boolean fired() {
      return firstFired.containsKey(fault.number());
    }

    @Override
    public boolean heldLongEnough() {
      return scheduler.namedTimes().timeOf(TimeSlot.FAULT_RELEASE.of(fault.number()))
          >= firstFired.get(fault.number()) + scheduler.lookahead();
    }

    @Override
    public boolean lostPowerBeforeItsTrigger() {
      return !scheduler.scenario().namedTimes().isKnown(fault.span().until())
          && scheduler.namedTimes().isKnown(fault.span().until())
          && outages.stream()
              .anyMatch(
                  outage -> outage.faults().get(fault.number()) && fault.actsOn(outage.node()));
    }
  }

  List<String> warnings(FaultScheduler scheduler, List<FaultInfo> unfired) {
    List<FaultInfo> faults = scheduler.scenario().faults();
    List<String> warnings = new ArrayList<>();
    for (FaultInfo fault : unfired) {
      warnings.add(
          fault.place()
              + ": the "
              + fault.summary()
              + " never fired"
              + fault
                  .fault()
                  .whyIdle()
                  .filter(why -> begun.containsKey(fault.number()))
                  .map(why -> ": " + why)
                  .orElse(""));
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
                    scheduler.scenario().ops().name(hidden.op()),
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
    Set<Integer> drawn =
        faults.stream()
            .filter(FaultInfo::drawn)
            .map(fault -> fault.span().at())
            .collect(Collectors.toSet());
    scheduler.unresolvedTriggers().stream()
        .filter(trigger -> trigger.releases() < 0 && !drawn.contains(trigger.slot()))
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
