package lnetlab.whatif;

import java.util.List;
import java.util.Optional;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;

/** Plays variants of a finished run, for a total cost that is bounded by that run's own. */
final class Variants {
  // In facts. Small runs get the least, which takes seconds, and very large ones get none.
  private static final long LEAST_BUDGET = 2_000_000;
  private static final long MOST_BUDGET = 20_000_000;
  private static final int RUNS_OF_A_LARGE_ONE = 4;

  private final long cost;
  private final long steps;
  private long left;
  private int cutShort;

  Variants(Outcome original) {
    Scenario scenario = original.scenario();
    cost = original.facts() + 100L * scenario.nodes().size() + 200L * scenario.faults().size();
    steps = Sim.stepsForVariantOf(original.facts());
    left = Math.max(LEAST_BUDGET, Math.min(MOST_BUDGET, RUNS_OF_A_LARGE_ONE * cost));
  }

  /** Whether there is room for so many more, if they cost as much as the original. */
  boolean affords(int runs) {
    return runs * cost <= left;
  }

  /**
   * It is empty if the variant goes on much longer than the original, or longer ones have used up
   * the rest.
   */
  Optional<Outcome> run(Scenario variant) {
    Optional<Outcome> outcome =
        left > -LEAST_BUDGET ? Sim.runWithin(steps, variant, List.of()) : Optional.empty();
    left -= Math.max(cost, outcome.map(Outcome::facts).orElse(steps));
    cutShort += outcome.isEmpty() ? 1 : 0;
    return outcome;
  }

  boolean isSafe(Scenario variant) {
    return run(variant).filter(outcome -> outcome.result().isSafe()).isPresent();
  }

  /** A sentence on the variants that gave no verdict, with a space before it, if there were any. */
  String reservation() {
    return cutShort == 0
        ? ""
        : " %s went on too long to tell.".formatted(Names.count(cutShort, "trial"));
  }
}
