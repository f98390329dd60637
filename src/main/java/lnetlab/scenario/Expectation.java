package lnetlab.scenario;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Latency;
import lnetlab.result.Result;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario says its result should be.
 *
 * @param verdict null if the file speaks only of releases
 * @param impact the worst that is allowed
 * @param violations kinds that must be among those found
 * @param releases what it expects with each of these releases on every node
 */
public record Expectation(
    @Nullable Verdict verdict,
    Impact impact,
    List<ViolationKind> violations,
    List<OpExpectation> operations,
    List<CounterRange> counters,
    Map<Timed, Long> limits,
    Map<Release, Expectation> releases) {
  /** What is expected of a scenario that says nothing. */
  public static final Expectation SAFE =
      new Expectation(
          Verdict.SAFE, Impact.FAILED, List.of(), List.of(), List.of(), Map.of(), Map.of());

  /** The times of a result that can have a limit. */
  public enum Timed {
    P50("the median latency"),
    P99("the 99th percentile of latency"),
    MAX("the worst latency"),
    STALL("the longest stall");

    private final String words;

    Timed(String words) {
      this.words = words;
    }

    long in(Result result) {
      Latency latency = requireNonNull(result.latency());
      return Time.ofSeconds(
          switch (this) {
            case P50 -> latency.p50();
            case P99 -> latency.p99();
            case MAX -> latency.max();
            case STALL -> requireNonNull(result.longestStall());
          });
    }
  }

  /**
   * One way in which a result differs.
   *
   * @param shortfall whether there was too little of something, as there would be in an empty run
   */
  public record Unmet(String wanted, String found, boolean shortfall) {
    @Override
    public String toString() {
      return "expected " + wanted + ", but " + found;
    }
  }

  /** Each part is text as a result spells it, or null if the file does not say. */
  public record OpExpectation(
      String id, @Nullable String status, @Nullable String data, @Nullable String health) {}

  /** The least and the most that a counter may be. */
  public record CounterRange(Counter counter, long least, long most) {}

  boolean expectsNoOperations() {
    return counters.contains(new CounterRange(Counter.OPERATIONS, 0, 0));
  }

  /** How the result differs from this, one sentence each. */
  public List<String> unmetBy(Result result, List<Build> drivers) {
    return differences(result, drivers).stream().map(Unmet::toString).toList();
  }

  public List<Unmet> differences(Result result, List<Build> drivers) {
    List<Unmet> unmet = new ArrayList<>();
    if (verdict == null) {
      unmet.addAll(
          releases.getOrDefault(drivers.get(0).release(), SAFE).differences(result, drivers));
    } else if (verdict != result.verdict()) {
      unmet.add(
          new Unmet(Names.of(verdict), "it is " + Names.of(result.verdict()), result.isSafe()));
    }
    Impact seen = requireNonNull(result.impact());
    if (seen.isWorseThan(impact)) {
      unmet.add(
          new Unmet(
              "an impact no worse than " + Names.of(impact), "it is " + Names.of(seen), false));
    }
    violations.stream()
        .filter(kind -> !result.kinds().contains(kind))
        .forEach(kind -> unmet.add(new Unmet(Names.of(kind), "there was none", true)));
    for (OpExpectation expected : operations) {
      Result.Operation actual = result.operation(expected.id());
      compare(
          unmet,
          expected.id() + " to have status ",
          expected.status(),
          actual.status() == null ? "none" : actual.status().toString());
      compare(unmet, expected.id() + " to have data ", expected.data(), Names.of(actual.data()));
      compare(
          unmet,
          expected.id() + " to have health ",
          expected.health(),
          Objects.toString(actual.health(), "none"));
    }
    for (CounterRange range : counters) {
      long unfinished = range.counter() == Counter.FAILED ? result.totals().unfinished() : 0;
      long actual = result.count(range.counter()) + unfinished;
      if (actual < range.least() || actual > range.most()) {
        String bound =
            range.least() == range.most() ? "" : actual < range.least() ? "at least " : "at most ";
        boolean few = actual < range.least();
        unmet.add(
            new Unmet(
                range.counter().key() + " to be " + bound + (few ? range.least() : range.most()),
                "it is "
                    + actual
                    + (unfinished == 0 ? "" : ", with " + unfinished + " that never ended"),
                few));
      }
    }
    limits.forEach(
        (timed, limit) -> {
          if (timed.in(result) > limit) {
            unmet.add(
                new Unmet(
                    timed.words + " to be at most " + Time.format(limit),
                    "it is " + Time.format(timed.in(result)),
                    false));
          }
        });
    return unmet;
  }

  private static void compare(
      List<Unmet> unmet, String subject, @Nullable String expected, String actual) {
    if (expected != null && !expected.equals(actual)) {
      unmet.add(new Unmet(subject + expected, "it has " + actual, false));
    }
  }
}
