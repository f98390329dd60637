package lnetlab.output;

import lnetlab.engine.run.Outcome;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/**
 * A run with what prevents its violations, as both the command line and the Java API give it.
 *
 * @param remedies null if it has no violation that a fix or a memory setting could prevent
 */
public record ExplainedRun(Outcome outcome, @Nullable Remedies remedies) {
  public static ExplainedRun of(Outcome outcome, Progress progress) {
    return new ExplainedRun(
        outcome, Remedies.apply(outcome) ? Remedies.find(outcome, progress) : null);
  }

  public Result result() {
    return remedies == null ? outcome.result() : remedies.addedTo(outcome.result());
  }
}
