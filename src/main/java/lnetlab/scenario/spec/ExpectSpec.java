package lnetlab.scenario.spec;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lnetlab.kernel.Health;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.SinkData;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/** {@code expect}: what the result should be, and what it should be on each release. */
public record ExpectSpec(
    @Key(inline = true) OutcomeSpec outcome,
    @Key(keys = Scalar.RELEASE_NAME) Map<String, OutcomeSpec> releases) {
  /** Says that a run ends before its workload starts, which is otherwise refused. */
  public static final ExpectSpec NO_OPERATIONS =
      new ExpectSpec(
          OutcomeSpec.safe(
              Map.of(), Map.of(Counter.OPERATIONS, new RangeSpec(0L, 0L)), LatencySpec.ANY, null),
          Map.of());

  /** What is expected of one run. */
  public record OutcomeSpec(
      @Key(shorthand = true) @Nullable Verdict verdict,
      @Key(help = "The worst that jobs may see.") @Nullable Impact impact,
      @Key(as = Scalar.VIOLATION) List<ViolationKind> violations,
      Map<String, EndingSpec> operations,
      @Key(keys = Scalar.COUNTER) Map<Counter, RangeSpec> counters,
      LatencySpec latency,
      @Key(as = Scalar.DURATION, help = "The most that a stall may last.")
          @Nullable Long longestStall) {
    /** Each thing that it asks of a safe run, as an expectation of its own. */
    public List<OutcomeSpec> parts() {
      List<OutcomeSpec> parts = new ArrayList<>();
      operations.forEach(
          (id, end) -> parts.add(safe(Map.of(id, end), Map.of(), LatencySpec.ANY, null)));
      counters.forEach(
          (counter, range) ->
              parts.add(safe(Map.of(), Map.of(counter, range), LatencySpec.ANY, null)));
      parts.add(safe(Map.of(), Map.of(), latency, null));
      parts.add(safe(Map.of(), Map.of(), LatencySpec.ANY, longestStall));
      parts.add(
          new OutcomeSpec(
              Verdict.SAFE, impact, List.of(), Map.of(), Map.of(), LatencySpec.ANY, null));
      return parts;
    }

    private static OutcomeSpec safe(
        Map<String, EndingSpec> operations,
        Map<Counter, RangeSpec> counters,
        LatencySpec latency,
        @Nullable Long stall) {
      return new OutcomeSpec(Verdict.SAFE, null, List.of(), operations, counters, latency, stall);
    }
  }

  /** The most that the latency of operations may be. One duration bounds them all. */
  public record LatencySpec(
      @Key(as = Scalar.DURATION) @Nullable Long p50,
      @Key(as = Scalar.DURATION) @Nullable Long p99,
      @Key(as = Scalar.DURATION, shorthand = true) @Nullable Long max) {
    static final LatencySpec ANY = new LatencySpec(null, null, null);
  }

  /** How an operation ends. */
  public record EndingSpec(
      @Key(as = Scalar.STATUS, shorthand = true) @Nullable String status,
      @Nullable SinkData data,
      @Key(as = Scalar.HEALTH) @Nullable Health health) {}

  /** The bounds of a counter. One number is both. */
  public record RangeSpec(
      @Key(as = Scalar.COUNT, shorthand = true) @Nullable Long min,
      @Key(as = Scalar.COUNT, shorthand = true) @Nullable Long max) {}

  /** What it says of this release, if anything. */
  public Optional<OutcomeSpec> on(Release release) {
    return releases.entrySet().stream()
        .filter(entry -> Terms.modelled(Terms.release(entry.getKey())).equals(release))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  public static ExpectSpec violation(ViolationKind kind) {
    return new ExpectSpec(
        new OutcomeSpec(
            Verdict.VIOLATED, null, List.of(kind), Map.of(), Map.of(), LatencySpec.ANY, null),
        Map.of());
  }
}
