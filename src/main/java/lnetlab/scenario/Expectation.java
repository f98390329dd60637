package lnetlab.scenario;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import lnetlab.io.Names;
import lnetlab.io.Place;
import lnetlab.lnd.Build;
import lnetlab.lnd.Release;
import lnetlab.plan.OpTable;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import lnetlab.spec.ExpectSpec;
import lnetlab.spec.Terms;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario says its result should be.
 *
 * @param verdict null if the file speaks only of releases
 * @param violations kinds that must be among those found
 * @param releases what it expects with each of these releases on every node
 */
public record Expectation(
    @Nullable Verdict verdict,
    List<ViolationKind> violations,
    List<OpExpectation> operations,
    List<CounterRange> counters,
    Map<Release, Expectation> releases) {
  /** What is expected of a scenario that says nothing. */
  public static final Expectation SAFE =
      new Expectation(Verdict.SAFE, List.of(), List.of(), List.of(), Map.of());

  /** Each part is text as a result spells it, or null if the file does not say. */
  public record OpExpectation(
      String id, @Nullable String status, @Nullable String data, @Nullable String health) {}

  /** The least and the most that a counter may be. */
  public record CounterRange(Counter counter, long least, long most) {}

  static Expectation read(ExpectSpec spec, Place place, OpTable ops) {
    Map<Release, Expectation> releases = new TreeMap<>();
    spec.releases()
        .forEach(
            (name, outcome) ->
                releases.put(
                    Terms.modelled(Terms.release(name)),
                    read(outcome, place.get("releases").get(name), ops, Map.of())));
    return read(spec.outcome(), place, ops, releases);
  }

  private static Expectation read(
      ExpectSpec.OutcomeSpec spec, Place place, OpTable ops, Map<Release, Expectation> releases) {
    Verdict implied =
        !spec.violations().isEmpty() ? Verdict.VIOLATED : releases.isEmpty() ? Verdict.SAFE : null;
    if (spec.verdict() == Verdict.SAFE && !spec.violations().isEmpty()) {
      place.get("verdict").problem("a safe run has no violations; say 'violated', or list none");
    }
    return new Expectation(
        spec.verdict() == null ? implied : spec.verdict(),
        spec.violations(),
        spec.operations().entrySet().stream()
            .map(
                entry ->
                    readOperation(
                        entry.getKey(),
                        entry.getValue(),
                        place.get("operations").get(entry.getKey()),
                        ops))
            .toList(),
        spec.counters().entrySet().stream()
            .map(
                entry ->
                    new CounterRange(
                        entry.getKey(),
                        requireNonNullElse(entry.getValue().min(), 0L),
                        requireNonNullElse(entry.getValue().max(), Long.MAX_VALUE)))
            .toList(),
        releases);
  }

  private static OpExpectation readOperation(
      String id, ExpectSpec.EndingSpec spec, Place place, OpTable ops) {
    place
        .check(id, ops::select)
        .filter(selector -> selector.streams() > 0)
        .filter(
            selector ->
                selector.streams() > 1
                    || ops.sources().get(selector.firstStream()).entry().repeated())
        .ifPresent(
            unused ->
                place.problem(
                    "only single operations are listed in a result; for repeated ones, use counters such as 'failed'"));
    return new OpExpectation(
        id,
        spec.status(),
        spec.data() == null ? null : Names.of(spec.data()),
        spec.health() == null ? null : spec.health().name());
  }

  /** How the result differs from this, one sentence each. */
  public List<String> unmetBy(Result result, List<Build> drivers) {
    List<String> unmet = new ArrayList<>();
    if (verdict == null) {
      unmet.addAll(releases.getOrDefault(drivers.get(0).release(), SAFE).unmetBy(result, drivers));
    } else if (verdict != result.verdict()) {
      unmet.add("expected " + Names.of(verdict) + ", but it is " + Names.of(result.verdict()));
    }
    violations.stream()
        .filter(kind -> !result.kinds().contains(kind))
        .forEach(kind -> unmet.add("expected " + Names.of(kind) + ", but there was none"));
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
      long actual = result.count(range.counter());
      if (actual < range.least() || actual > range.most()) {
        String bound =
            range.least() == range.most() ? "" : actual < range.least() ? "at least " : "at most ";
        unmet.add(
            "expected "
                + range.counter().key()
                + " to be "
                + bound
                + (actual < range.least() ? range.least() : range.most())
                + ", but it is "
                + actual);
      }
    }
    return unmet;
  }

  private static void compare(
      List<String> unmet, String subject, @Nullable String expected, String actual) {
    if (expected != null && !expected.equals(actual)) {
      unmet.add("expected " + subject + expected + ", but it has " + actual);
    }
  }
}
