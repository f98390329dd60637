package lnetlab.engine.sweep;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Distribution;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Names;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.SweepResult;
import org.jspecify.annotations.Nullable;

/** Adds up runs of one cell. */
public final class CellTally {
  private static final int MOST_LISTED = 10;

  /** What ranks one run against another. */
  public record Score(
      long seed,
      boolean failing,
      long violations,
      long failed,
      long evictions,
      long stall,
      long latency,
      long facts,
      String outcome) {
    static final Comparator<Score> WORSE =
        Comparator.comparing(Score::failing)
            .thenComparing(score -> score.violations() > 0)
            .thenComparingLong(Score::failed)
            .thenComparingLong(Score::evictions)
            .thenComparingLong(Score::stall)
            .thenComparingLong(Score::latency)
            .thenComparing(Score::seed, Comparator.reverseOrder());

    static Score of(Outcome run) {
      Result result = run.result();
      List<String> unmet = run.unmet();
      return new Score(
          result.seed(),
          !unmet.isEmpty(),
          result.count(Counter.VIOLATIONS),
          result.totals().lost(),
          result.count(Counter.EVICTIONS),
          run.setbacks().longestStall(),
          run.load().latencies().max(),
          run.facts(),
          run.scenario().expectation() != null && !unmet.isEmpty()
              ? String.join("; ", unmet)
              : result.isSafe() ? "safe" : Names.list(result.kinds()));
    }
  }

  /**
   * A finished tally, which is small, and which a shard hands on.
   *
   * @param digests the sum of the runs' digests, which is equal only for equal runs
   * @param warnings how many runs gave each
   * @param waitByRun null in a shard of a release that did not count unfinished operations
   */
  public record Sum(
      long runs,
      long violated,
      long failing,
      long operations,
      long failed,
      long unfinished,
      long evictions,
      long rpcTimeouts,
      Map<String, Long> errors,
      Map<String, Long> violations,
      Map<String, Long> warnings,
      List<Long> failingSeeds,
      String digests,
      Distribution.Packed latencies,
      Distribution.Packed failedByRun,
      Distribution.Packed p99ByRun,
      Distribution.Packed stallByRun,
      Distribution.@Nullable Packed waitByRun,
      @Nullable Score worst) {}

  private long runs;
  private long violated;
  private long failing;
  private long operations;
  private long failed;
  private long unfinished;
  private long evictions;
  private long rpcTimeouts;
  private long digests;
  private final Map<String, Long> errors = new TreeMap<>();
  private final Map<String, Long> violations = new TreeMap<>();
  private final TreeMap<String, Long> warnings = new TreeMap<>();
  private final TreeSet<Long> failingSeeds = new TreeSet<>();
  private final Distribution latencies = new Distribution();
  private final Distribution failedByRun = new Distribution();
  private final Distribution p99ByRun = new Distribution();
  private final Distribution stallByRun = new Distribution();
  private @Nullable Distribution waitByRun = new Distribution();
  private @Nullable Score worst;

  void add(Outcome run) {
    Result result = run.result();
    Score score = Score.of(run);
    runs++;
    violated += result.isSafe() ? 0 : 1;
    operations += result.totals().operations();
    failed += result.totals().failed();
    unfinished += result.totals().unfinished();
    evictions += result.count(Counter.EVICTIONS);
    rpcTimeouts += result.count(Counter.RPC_TIMEOUTS);
    digests += Long.parseUnsignedLong(result.digest(), 16);
    addAll(errors, result.errors());
    result.kinds().forEach(kind -> violations.merge(Names.of(kind), 1L, Long::sum));
    result.warnings().forEach(warning -> warnings.merge(warning, 1L, Long::sum));
    if (score.failing()) {
      failing++;
      failingSeeds.add(score.seed());
    }
    latencies.add(run.load().latencies());
    failedByRun.add(score.failed());
    p99ByRun.add(Time.ofSeconds(requireNonNull(result.latency()).p99()));
    stallByRun.add(score.stall());
    requireNonNull(waitByRun).add(score.latency());
    keep(score);
  }

  /** Throws {@link IllegalArgumentException} if the sum is damaged. */
  public CellTally add(Sum sum) {
    runs += sum.runs();
    violated += sum.violated();
    failing += sum.failing();
    operations += sum.operations();
    failed += sum.failed();
    unfinished += sum.unfinished();
    evictions += sum.evictions();
    rpcTimeouts += sum.rpcTimeouts();
    digests += Long.parseUnsignedLong(sum.digests(), 16);
    addAll(errors, sum.errors());
    addAll(violations, sum.violations());
    addAll(warnings, sum.warnings());
    failingSeeds.addAll(sum.failingSeeds());
    latencies.add(sum.latencies());
    failedByRun.add(sum.failedByRun());
    p99ByRun.add(sum.p99ByRun());
    stallByRun.add(sum.stallByRun());
    if (sum.waitByRun() == null) {
      waitByRun = null;
    } else if (waitByRun != null) {
      waitByRun.add(sum.waitByRun());
    }
    keep(sum.worst());
    return this;
  }

  private static void addAll(Map<String, Long> counts, Map<String, Long> more) {
    more.forEach((key, count) -> counts.merge(key, count, Long::sum));
  }

  /** The lowest of a set are among the lowest of each part, so the order of adding is no matter. */
  private void keep(@Nullable Score score) {
    if (score != null && (worst == null || Score.WORSE.compare(score, worst) > 0)) {
      worst = score;
    }
    while (failingSeeds.size() > MOST_LISTED) {
      failingSeeds.pollLast();
    }
    while (warnings.size() > MOST_LISTED) {
      warnings.pollLastEntry();
    }
  }

  long runs() {
    return runs;
  }

  public Sum sum() {
    return new Sum(
        runs,
        violated,
        failing,
        operations,
        failed,
        unfinished,
        evictions,
        rpcTimeouts,
        errors,
        violations,
        warnings,
        List.copyOf(failingSeeds),
        Long.toHexString(digests),
        latencies.pack(),
        failedByRun.pack(),
        p99ByRun.pack(),
        stallByRun.pack(),
        waitByRun == null ? null : waitByRun.pack(),
        worst);
  }

  SweepResult.Cell asCell(Map<String, String> settings, boolean expecting, @Nullable String file) {
    return new SweepResult.Cell(
        settings,
        runs,
        violated,
        expecting ? failing : null,
        Impact.of(failed + unfinished + evictions, Time.seconds(latencies.max())),
        operations,
        failed,
        unfinished,
        evictions,
        rpcTimeouts,
        errors,
        violations,
        latencies.asLatency(),
        Time.seconds(stallByRun.max()),
        new SweepResult.Spreads(
            spread(failedByRun, BigDecimal::valueOf),
            spread(p99ByRun, Time::seconds),
            spread(stallByRun, Time::seconds),
            waitByRun == null ? null : spread(waitByRun, Time::seconds)),
        List.copyOf(failingSeeds),
        worst == null ? null : new SweepResult.Worst(worst.seed(), file, worst.outcome()));
  }

  private static SweepResult.Spread spread(Distribution values, LongFunction<BigDecimal> unit) {
    return new SweepResult.Spread(
        unit.apply(values.at(0)),
        unit.apply(values.at(25)),
        unit.apply(values.at(50)),
        unit.apply(values.at(75)),
        unit.apply(values.max()));
  }
}
