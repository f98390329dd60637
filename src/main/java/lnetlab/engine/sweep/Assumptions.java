package lnetlab.engine.sweep;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;
import lnetlab.engine.search.Workers;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.io.Units;
import lnetlab.net.Link;
import lnetlab.result.SweepResult;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Finds the assumed figures of the hardware that a sweep's results hang on. It makes the worst runs
 * again with each figure halved and doubled, so it needs to know nothing of how a driver uses them.
 */
final class Assumptions {
  /** So many cells are always tried, and one more for each so many runs. */
  private static final int LEAST_TRIED = 8;

  private static final int RUNS_FOR_A_TRIAL = 100;

  /** A time has changed if it did so by more than this part, and by a millisecond. */
  private static final int NOTICEABLE_PART = 10;

  private enum Figure {
    RETRY_TIMEOUT(Scenario::retryTimeout),
    MATCH_TIMEOUT(scenario -> usualLink(scenario).matchTimeout()),
    CANCEL_DELAY(scenario -> scenario.plans().get(0).cancelDelay()),
    COMPLETION_DELAY(scenario -> scenario.plans().get(0).workDelay());

    @SuppressWarnings("ImmutableEnumChecker") // These functions have no state.
    private final ToLongFunction<Scenario> value;

    Figure(ToLongFunction<Scenario> value) {
      this.value = value;
    }

    String path() {
      return "fabric." + name().toLowerCase(Locale.ROOT);
    }
  }

  private final SweepPlan plan;
  private final List<CellTally.Sum> sums;
  private final List<Integer> troubled;
  private final List<Integer> tried;

  Assumptions(SweepPlan plan, List<CellTally.Sum> sums) {
    this.plan = plan;
    this.sums = sums;
    troubled =
        IntStream.range(0, sums.size())
            .filter(cell -> sums.get(cell).runs() > 0)
            .filter(
                cell ->
                    wentWrong(cell)
                        || worst(cell).latency() >= Time.SECOND
                        || worst(cell).stall() >= Time.SECOND)
            .boxed()
            .sorted(Comparator.comparing(this::worst, CellTally.Score.WORSE.reversed()))
            .toList();
    tried = troubled.stream().limit(LEAST_TRIED + plan.runs() / RUNS_FOR_A_TRIAL).toList();
  }

  private static Link usualLink(Scenario scenario) {
    return scenario.fabric().links().usual();
  }

  private CellTally.Score worst(int cell) {
    return requireNonNull(sums.get(cell).worst());
  }

  private boolean wentWrong(int cell) {
    return worst(cell).violations() + worst(cell).failed() > 0;
  }

  List<SweepResult.Assumption> find(int threads, BooleanSupplier stop, Progress progress) {
    progress.report("Trying assumptions", 0, -1);
    return Workers.map(List.of(Figure.values()), threads, figure -> evidence(figure, stop)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** What was left untried, if anything. */
  Optional<String> gap() {
    return tried.size() == troubled.size()
        ? Optional.empty()
        : Optional.of(
            "the assumptions about hardware were tried only on the worst %d of the %d cells that had trouble"
                .formatted(tried.size(), troubled.size()));
  }

  private Optional<SweepResult.Assumption> evidence(Figure figure, BooleanSupplier stop) {
    // The others are microseconds, which can decide a race but cannot make a stall.
    for (int cell :
        tried.stream().filter(each -> figure == Figure.RETRY_TIMEOUT || wentWrong(each)).toList()) {
      CellTally.Score before = worst(cell);
      Scenario scenario = plan.scenario(cell, before.seed());
      long value = figure.value.applyAsLong(scenario);
      for (long other : new long[] {value / 2, Math.min(Units.MAX_DURATION, value * 2)}) {
        Overrides change = Overrides.assigning(figure.path() + "=" + Time.format(other));
        String difference =
            Sim.runUnless(stop, scenario.with(change), Sim.stepsForVariantOf(before.facts()))
                .map(run -> difference(before, CellTally.Score.of(run)))
                .orElse(null);
        if (difference != null) {
          return Optional.of(
              new SweepResult.Assumption(
                  figure.path(),
                  "Results hang on %s, which is an assumption about the hardware. At %s in place of %s, seed %d with %s %s."
                      .formatted(
                          figure.path(),
                          Time.format(other),
                          Time.format(value),
                          before.seed(),
                          SweepPlan.nameOf(plan.settings(cell)),
                          difference)));
        }
      }
    }
    return Optional.empty();
  }

  private static @Nullable String difference(CellTally.Score before, CellTally.Score after) {
    if ((before.violations() == 0) != (after.violations() == 0)) {
      return after.violations() == 0 ? "is safe" : "is violated";
    } else if (before.failed() != after.failed()) {
      return "has " + Names.count(after.failed(), "failure") + ", not " + before.failed();
    } else if (differ(before.stall(), after.stall())) {
      return "stalls for " + change(before.stall(), after.stall());
    }
    return differ(before.latency(), after.latency())
        ? "has a worst latency of " + change(before.latency(), after.latency())
        : null;
  }

  private static boolean differ(long before, long after) {
    return Math.abs(after - before) > Math.max(Time.MILLISECOND, before / NOTICEABLE_PART);
  }

  private static String change(long before, long after) {
    return Units.formatTime(after) + ", not " + Units.formatTime(before);
  }
}
