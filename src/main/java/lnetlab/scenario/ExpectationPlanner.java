package lnetlab.scenario;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.TreeMap;
import lnetlab.io.Names;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Expectation.CounterRange;
import lnetlab.scenario.Expectation.OpExpectation;
import lnetlab.scenario.Expectation.Timed;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.spec.ExpectSpec;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Place;

/** Compiles {@code expect}, and notes what no run of the scenario could meet. */
final class ExpectationPlanner {
  private final OpTable ops;
  private final boolean hasSites;
  private final boolean hasProcesses;

  ExpectationPlanner(Tables tables, boolean hasProcesses) {
    ops = tables.ops();
    hasSites = tables.nodes().hasSites();
    this.hasProcesses = hasProcesses;
  }

  Expectation read(ExpectSpec spec, Place place) {
    Map<Release, Expectation> releases = new TreeMap<>();
    spec.releases()
        .forEach(
            (name, outcome) ->
                releases.put(
                    Terms.modelled(Terms.release(name)),
                    read(outcome, place.get("releases").get(name), Map.of())));
    return read(spec.outcome(), place, releases);
  }

  private Expectation read(
      ExpectSpec.OutcomeSpec spec, Place place, Map<Release, Expectation> releases) {
    Verdict implied =
        !spec.violations().isEmpty() ? Verdict.VIOLATED : releases.isEmpty() ? Verdict.SAFE : null;
    if (spec.verdict() == Verdict.SAFE && !spec.violations().isEmpty()) {
      place.get("verdict").problem("a safe run has no violations; say 'violated', or list none");
    }
    place.get("violations").forEach(spec.violations(), this::checkPossible);
    return new Expectation(
        spec.verdict() == null ? implied : spec.verdict(),
        requireNonNullElse(spec.impact(), Impact.FAILED),
        spec.violations(),
        spec.operations().entrySet().stream()
            .map(
                entry ->
                    readOperation(
                        entry.getKey(),
                        entry.getValue(),
                        place.get("operations").get(entry.getKey())))
            .toList(),
        spec.counters().entrySet().stream()
            .map(
                entry ->
                    readRange(
                        entry.getKey(),
                        entry.getValue(),
                        place.get("counters").get(entry.getKey().key())))
            .toList(),
        readLimits(spec),
        releases);
  }

  /** Stored scenarios may expect a memory violation in vain, so that is only a warning. */
  private void checkPossible(ViolationKind kind, Place place) {
    if (kind == ViolationKind.UNRECOVERED && !hasSites) {
      place.problem("only nodes with 'nids' can be unrecovered, and there are none");
    } else if (kind.isAboutMemory() && !hasProcesses) {
      place.warn("no run can meet this, since " + Names.of(kind) + " takes 'processes'");
    }
  }

  private static CounterRange readRange(Counter counter, ExpectSpec.RangeSpec spec, Place place) {
    CounterRange range =
        new CounterRange(
            counter,
            requireNonNullElse(spec.min(), 0L),
            requireNonNullElse(spec.max(), Long.MAX_VALUE));
    if (range.least() > range.most()) {
      place.warn("no run can meet this, since 'min' is more than 'max'");
    }
    return range;
  }

  private static Map<Timed, Long> readLimits(ExpectSpec.OutcomeSpec spec) {
    Map<Timed, Long> limits = new TreeMap<>();
    limits.compute(Timed.P50, (key, none) -> spec.latency().p50());
    limits.compute(Timed.P99, (key, none) -> spec.latency().p99());
    limits.compute(Timed.MAX, (key, none) -> spec.latency().max());
    limits.compute(Timed.STALL, (key, none) -> spec.longestStall());
    return limits;
  }

  private OpExpectation readOperation(String id, ExpectSpec.EndingSpec spec, Place place) {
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
}
