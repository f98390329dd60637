package lnetlab.shrink;

import java.util.Optional;
import java.util.function.Predicate;
import lnetlab.check.Violation;
import lnetlab.engine.search.Baseline;
import lnetlab.engine.search.FailureWords;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule must go on showing while it is made smaller.
 *
 * @param sort tells it from other violations of its kind, where the message does that
 * @param baseline what a regression is measured against
 */
record Goal(ViolationKind kind, String sort, @Nullable Baseline baseline)
    implements Predicate<TrialRun> {
  static Goal of(Violation violation, @Nullable Baseline baseline) {
    return new Goal(violation.kind(), FailureWords.sortOf(violation), baseline);
  }

  @Override
  public boolean test(TrialRun run) {
    return shownBy(run).isPresent();
  }

  /** The run, if it shows this. A regression takes the place of its violations. */
  Optional<TrialRun> shownBy(TrialRun run) {
    return baseline == null
        ? Optional.of(run).filter(each -> each.violations().stream().anyMatch(this::isLike))
        : Optional.ofNullable(baseline.provenIn(run.scenario(), this::isLike)).map(run::showing);
  }

  private boolean isLike(Violation violation) {
    return violation.kind() == kind && FailureWords.sortOf(violation).equals(sort);
  }
}
