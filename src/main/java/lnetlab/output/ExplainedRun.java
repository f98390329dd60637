package lnetlab.output;

import java.util.List;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.whatif.EvictionRemedies;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/**
 * A run with what prevents its violations, as both the command line and the Java API give it.
 *
 * @param remedies null if it has no violation that a fix or a memory setting could prevent
 * @param evictions null if no setting was tried against them
 */
public record ExplainedRun(
    Outcome outcome, @Nullable Remedies remedies, @Nullable List<Result.Eviction> evictions) {
  public static ExplainedRun of(Outcome outcome, Progress progress) {
    return new ExplainedRun(
        outcome,
        Remedies.apply(outcome) ? Remedies.find(outcome, progress) : null,
        EvictionRemedies.of(outcome));
  }

  /** With nothing tried. */
  public static ExplainedRun plain(Outcome outcome) {
    return new ExplainedRun(outcome, null, null);
  }

  public Result result() {
    Result result =
        evictions == null ? outcome.result() : outcome.result().withEvictions(evictions);
    return remedies == null ? result : remedies.addedTo(result);
  }
}
