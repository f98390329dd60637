package lnetlab.scenario;

import java.util.Optional;
import java.util.stream.IntStream;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.result.Result;
import lnetlab.scenario.plan.TimeSlot;

/** Refuses a run whose workload never starts, since its verdict would say nothing. */
public final class WorkloadStart {
  private WorkloadStart() {}

  /** Why it cannot start, if that shows before the run. */
  public static Optional<String> obstacle(Scenario scenario) {
    NamedTimes times = scenario.namedTimes();
    long end = times.timeOf(TimeSlot.END.of(0));
    long first =
        IntStream.range(0, scenario.file().workload().size())
            .mapToLong(entry -> times.timeOf(TimeSlot.OP_AT.of(entry)))
            .min()
            .orElse(Time.NEVER);
    return isDue(scenario) && first >= end && first != Time.NEVER
        ? Optional.of(
            "%s: until: the run ends at %s, and the workload starts only at %s; make it end later"
                .formatted(
                    scenario.origin().top().get("until").line(),
                    Time.format(end),
                    Time.format(first)))
        : Optional.empty();
  }

  /** Gives the scenario back, or throws {@link BadInput}. */
  public static Scenario checkBefore(Scenario scenario) {
    obstacle(scenario)
        .ifPresent(
            cause -> {
              throw new BadInput(cause);
            });
    return scenario;
  }

  /**
   * Whether operations were due, and faults had stopped their nodes. With nothing expected, that is
   * an outcome like any other.
   */
  public static boolean isStoppedByFaults(Scenario scenario) {
    return scenario.expectation() == null
        && obstacle(scenario).isEmpty()
        && IntStream.range(0, scenario.file().workload().size())
            .anyMatch(entry -> scenario.namedTimes().isKnown(TimeSlot.OP_AT.of(entry)));
  }

  /** Throws {@link BadInput} if no operation started in this run of it. */
  public static void checkAfter(Scenario scenario, Result result) {
    if (isDue(scenario) && result.totals().operations() == 0) {
      throw new BadInput(
          "%s: workload: no operation started, since each waits for a trigger that never comes, or for a node that stays off or paused; so there is no verdict"
              .formatted(scenario.origin().top().get("workload").line()));
    }
  }

  private static boolean isDue(Scenario scenario) {
    Expectation expectation = scenario.expectation();
    return !scenario.file().workload().isEmpty()
        && (expectation == null || !expectation.expectsNoOperations());
  }
}
