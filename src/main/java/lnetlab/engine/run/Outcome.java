package lnetlab.engine.run;

import java.util.List;
import java.util.Objects;
import lnetlab.check.Violation;
import lnetlab.explain.FailuresAndStalls;
import lnetlab.explain.FirstDegradations;
import lnetlab.io.BadInput;
import lnetlab.result.Result;
import lnetlab.scenario.Expectation;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/**
 * A finished run, with more than its {@link Result} keeps.
 *
 * @param unfired the faults of the file that never took effect
 * @param untriggered the single operations that never started, where some trigger never came
 * @param troubles what first went badly, in a scenario with {@code nids}
 * @param facts the length of the history, without its details
 */
public record Outcome(
    Scenario scenario,
    Result result,
    List<Violation> violations,
    List<FaultInfo> unfired,
    List<String> untriggered,
    Load load,
    NodeLoads nodeLoads,
    FirstDegradations troubles,
    FailuresAndStalls setbacks,
    long facts) {
  /** The same run with a warning that comes from outside its scenario. */
  public Outcome warning(@Nullable String warning) {
    return warning == null
        ? this
        : new Outcome(
            scenario,
            result.withWarning(warning),
            violations,
            unfired,
            untriggered,
            load,
            nodeLoads,
            troubles,
            setbacks,
            facts);
  }

  /** This, or {@link BadInput} if its workload never started and no fault explains that. */
  public Outcome ifStarted() {
    if (result.totals().operations() == 0 && WorkloadStart.isStoppedByFaults(scenario)) {
      return warning(
          "no operation started, since faults had stopped their nodes, so the verdict says nothing of them");
    }
    WorkloadStart.checkAfter(scenario, result);
    return this;
  }

  /** How the result differs from the scenario's {@code expect} or, with none, from safe. */
  public List<String> unmet() {
    return Objects.requireNonNullElse(scenario.expectation(), Expectation.SAFE)
        .unmetBy(result, scenario.builds());
  }
}
