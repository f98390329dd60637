package lnetlab.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.kernel.Health;
import lnetlab.lnd.Build;
import lnetlab.lnd.Release;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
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

  static Expectation read(Field field, OpTable ops, boolean top) {
    if (!field.isMapping()) {
      return new Expectation(
          field.choice(Verdict.class, "verdict").orElse(Verdict.SAFE),
          List.of(),
          List.of(),
          List.of(),
          Map.of());
    }
    field.allowing(
        List.of("verdict", "violations", "operations", "counters", "releases")
            .subList(0, top ? 5 : 4));
    List<ViolationKind> kinds =
        field.get("violations").items().stream()
            .flatMap(item -> item.choice(ViolationKind.class, "violation").stream())
            .toList();
    Map<Release, Expectation> releases = new TreeMap<>();
    if (top) {
      field
          .get("releases")
          .entries()
          .forEach(
              (name, each) ->
                  each.holding(name)
                      .parse(SoftwareReader::parseRelease)
                      .ifPresent(
                          release ->
                              releases.put(
                                  SoftwareReader.modelled(release), read(each, ops, false))));
    }
    Verdict implied =
        !kinds.isEmpty() ? Verdict.VIOLATED : releases.isEmpty() ? Verdict.SAFE : null;
    Verdict verdict = field.get("verdict").choice(Verdict.class, "verdict").orElse(implied);
    if (verdict == Verdict.SAFE && !kinds.isEmpty()) {
      field.get("verdict").problem("a safe run has no violations; say 'violated', or list none");
    }
    return new Expectation(
        verdict,
        kinds,
        field.get("operations").entries().entrySet().stream()
            .map(entry -> readOperation(entry.getKey(), entry.getValue(), ops))
            .toList(),
        field.get("counters").entries().entrySet().stream()
            .map(entry -> readCounter(entry.getKey(), entry.getValue()))
            .toList(),
        releases);
  }

  private static OpExpectation readOperation(String id, Field field, OpTable ops) {
    field
        .holding(id)
        .parse(ops::select)
        .filter(selector -> selector.streams() > 0)
        .filter(
            selector ->
                selector.streams() > 1
                    || ops.sources().get(selector.firstStream()).entry().repeated())
        .ifPresent(
            unused ->
                field.problem(
                    "only single operations are listed in a result; for repeated ones, use counters such as 'failed'"));
    Field status =
        field.isMapping() ? field.allowing("status", "data", "health").get("status") : field;
    return new OpExpectation(
        id,
        status
            .parse(
                text ->
                    text.isEmpty() || text.equals("none")
                        ? "none"
                        : Integer.toString(Units.status(text)))
            .orElse(null),
        field.get("data").choice(SinkData.class, "data").map(Names::of).orElse(null),
        field.get("health").choice(Health.class, "health").map(Health::name).orElse(null));
  }

  private static CounterRange readCounter(String name, Field field) {
    Counter counter = field.holding(name).choice(Counter.class, "counter").orElse(Counter.FAILED);
    Function<Field, Optional<Long>> count =
        each -> each.parse(text -> Units.whole(text, 0, Long.MAX_VALUE));
    if (field.isMapping()) {
      field.allowing("min", "max");
      return new CounterRange(
          counter,
          count.apply(field.get("min")).orElse(0L),
          count.apply(field.get("max")).orElse(Long.MAX_VALUE));
    }
    long exact = count.apply(field).orElse(0L);
    return new CounterRange(counter, exact, exact);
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
