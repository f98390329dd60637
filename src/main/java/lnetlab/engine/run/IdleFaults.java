package lnetlab.engine.run;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultHidden;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.explain.Blame;
import lnetlab.explain.Episode;
import lnetlab.explain.FaultTimeline;
import lnetlab.host.RunFact;
import lnetlab.io.Names;
import lnetlab.kernel.HostFact;
import lnetlab.result.Result;
import lnetlab.scenario.fault.Evidence;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.TimeSlot;

/** Notices the faults and triggers that did nothing, or less than their file says. */
final class IdleFaults implements History {
  /** A node lost its power while these faults were active. */
  private record Outage(int node, List<Episode> faults) {}

  private final FaultTimeline timeline;
  private final Map<Integer, FaultHidden> firstHidden = new TreeMap<>();

  private final List<Outage> outages = new ArrayList<>();

  private final List<Integer> abandoned = new ArrayList<>();
  private final Set<HostFact.Prepared> refused = new LinkedHashSet<>();

  IdleFaults(FaultTimeline timeline) {
    this.timeline = timeline;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof RunFact.PoweredOff) {
      outages.add(new Outage(node, timeline.inForce()));
    } else if (fact instanceof FaultHidden hidden) {
      firstHidden.putIfAbsent(hidden.fault(), hidden);
    } else if (fact instanceof RunFact.TriggerAbandoned trigger) {
      abandoned.add(trigger.fault());
    } else if (fact instanceof HostFact.Prepared prepared && prepared.exit() != 0) {
      refused.add(prepared);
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
              long first =
                  Blame.lasts(fault)
                      ? timeline.firstBegun(fault.number())
                      : timeline.firstStruck(fault.number());
              return new Result.FaultRun(
                  Names.of(fault.kind()),
                  fault.fault().tookEffect(new Seen(fault, scheduler)),
                  fault.drawn(),
                  fault.summary(),
                  first == Time.NEVER ? null : Time.seconds(first));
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
      return timeline.firstBegun(fault.number()) != Time.NEVER;
    }

    @Override
    public boolean fired() {
      return timeline.firstStruck(fault.number()) != Time.NEVER;
    }

    @Override
    public boolean heldLongEnough() {
      return scheduler.namedTimes().timeOf(TimeSlot.FAULT_RELEASE.of(fault.number()))
              - scheduler.lookahead()
          >= (fired() ? timeline.firstStruck(fault.number()) : 0);
    }

    @Override
    public boolean lostPowerBeforeItsTrigger() {
      return !scheduler.scenario().namedTimes().isKnown(fault.span().until())
          && scheduler.namedTimes().isKnown(fault.span().until())
          && outages.stream()
              .anyMatch(
                  outage ->
                      outage.faults().stream().anyMatch(each -> each.fault() == fault.number())
                          && fault.actsOn(outage.node()));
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
                  .filter(why -> timeline.firstBegun(fault.number()) != Time.NEVER)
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
    for (HostFact.Prepared prepared : refused) {
      FaultInfo fault = faults.get(prepared.fault());
      warnings.add(
          "%s: before the %s, %s exited with %d"
              .formatted(
                  fault.place(), fault.summary(), Names.quote(prepared.line()), prepared.exit()));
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
