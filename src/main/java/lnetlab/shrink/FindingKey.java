package lnetlab.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import lnetlab.check.Violation;
import lnetlab.engine.search.Baseline;
import lnetlab.engine.search.FailureWords;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.release.Fix;
import lnetlab.result.ViolationKind;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/**
 * What shrunk schedules must have in common to be one finding.
 *
 * @param transitions the unusual transitions of the operation that is to blame
 * @param fixes each minimal set of fixes that prevents it
 * @param culprits each fix whose removal prevents a regression
 */
record FindingKey(
    ViolationKind kind,
    String sort,
    List<String> transitions,
    List<List<Fix>> fixes,
    List<Fix> culprits) {
  /** With no time left, it tries no fixes. */
  static FindingKey of(TrialRun replay, @Nullable Baseline baseline, BooleanSupplier outOfTime) {
    Violation main = replay.main();
    List<List<Fix>> fixes = new ArrayList<>();
    List<Fix> culprits = new ArrayList<>();
    if (baseline != null) {
      for (Fix fix : baseline.differences()) {
        boolean decides =
            baseline.differsInOneFix()
                || (!outOfTime.getAsBoolean()
                    && Goal.of(main, baseline.narrowedTo(fix)).test(replay));
        if (!decides) {
          continue;
        }
        if (baseline.has(fix)) {
          fixes.add(List.of(fix));
        } else {
          culprits.add(fix);
        }
      }
    } else if (!main.kind().isAboutMemory() && !outOfTime.getAsBoolean()) {
      fixes.addAll(Remedies.find(Sim.run(replay.scenario()), Progress.NONE).minimal());
    }
    // Whether a misdelivery carries data is chance, not cause.
    return new FindingKey(
        main.kind() == ViolationKind.MISDELIVERY ? ViolationKind.CORRUPTION : main.kind(),
        FailureWords.sortOf(main),
        replay.transitions(),
        fixes,
        culprits);
  }
}
