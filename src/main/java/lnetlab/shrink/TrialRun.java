package lnetlab.shrink;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import lnetlab.check.Checker;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.NamedTimes;
import lnetlab.engine.search.TransitionMarks;
import lnetlab.engine.sim.World;
import lnetlab.explain.FaultTimeline;
import lnetlab.host.OpEvents;
import lnetlab.host.RunFact;
import lnetlab.io.BadInput;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;

/**
 * A scenario's run on sim, with what the shrinker needs to know of it.
 *
 * @param abandoned how many of its triggers never came
 * @param facts the length of its history
 */
record TrialRun(
    Scenario scenario,
    List<Violation> violations,
    NamedTimes namedTimes,
    Map<OpEvent.Occurrence, Long> occurrences,
    List<HistoryEntry> turningPoints,
    FaultTimeline timeline,
    int abandoned,
    long facts) {
  /**
   * Runs another form of a scenario. It is empty if that is no longer valid, or takes more steps.
   */
  static Optional<TrialRun> of(Scenario original, ScenarioFile file, long steps) {
    Scenario scenario;
    try {
      scenario = original.with(file);
    } catch (BadInput broken) {
      return Optional.empty();
    }
    Checker checker = new Checker(scenario, false);
    Map<OpEvent.Occurrence, Long> occurrences = new LinkedHashMap<>();
    List<HistoryEntry> turningPoints = new ArrayList<>();
    FaultTimeline timeline = new FaultTimeline();
    AtomicInteger abandoned = new AtomicInteger();
    AtomicLong facts = new AtomicLong();
    World world =
        new World(
            scenario,
            (time, node, fact) -> {
              facts.incrementAndGet();
              if (checker.violations().isEmpty()
                  && (fact instanceof RunFact.PoweredOff
                      || (fact instanceof DriverFact.Transition handling
                          && handling.isUnusual()))) {
                turningPoints.add(new HistoryEntry(time, node, fact));
              }
              checker.add(time, node, fact);
              abandoned.addAndGet(fact instanceof RunFact.TriggerAbandoned ? 1 : 0);
              timeline.add(time, node, fact);
              OpEvent.Occurrence occurrence = OpEvents.in(fact);
              if (occurrence != null) {
                occurrences.putIfAbsent(occurrence, time);
              }
            });
    if (!world.endsWithin(steps)) {
      return Optional.empty();
    }
    return Optional.of(
        new TrialRun(
            scenario,
            checker.violations(),
            world.namedTimes(),
            occurrences,
            turningPoints,
            timeline,
            abandoned.get() + world.scheduler().unresolvedTriggers().size(),
            facts.get()));
  }

  ScenarioFile file() {
    return scenario.file();
  }

  boolean has(ViolationKind kind) {
    return violations.stream().anyMatch(violation -> violation.kind() == kind);
  }

  /** The same run, with this as its only violation. */
  TrialRun showing(Violation violation) {
    return new TrialRun(
        scenario,
        List.of(violation),
        namedTimes,
        occurrences,
        turningPoints,
        timeline,
        abandoned,
        facts);
  }

  Violation main() {
    return Violation.mainOf(violations);
  }

  /** The unusual transitions of the operation that caused the first violation, in order. */
  List<String> transitions() {
    Violation first = violations.get(0);
    OpId blamed = first.culprit().isNone() ? first.op() : first.culprit();
    Stream<String> taken =
        turningPoints.stream()
            .map(
                entry -> {
                  if (entry.fact() instanceof DriverFact.Transition handling) {
                    return handling.op().equals(blamed) && first.kind() != ViolationKind.UNRECOVERED
                        ? TransitionMarks.nameOf(handling)
                        : "";
                  }
                  return entry.node() == first.node() ? "power-off" : "";
                });
    List<String> names = taken.filter(name -> !name.isEmpty()).distinct().toList();
    // A power-off wipes out all that the transitions before it did.
    return names.subList(Math.max(0, names.indexOf("power-off")), names.size());
  }
}
