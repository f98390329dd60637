package lnetlab.whatif;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Expectation;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/**
 * One scenario on every release.
 *
 * @param firstSafeRelease the oldest release from which on every one is safe
 * @param memory the same under each memory setting, if it has processes and is short enough
 * @param basis the driver that the fixes were added to: the file's own if that is violated, and
 *     otherwise the newest release that is
 */
public record Matrix(
    String scenario,
    List<Cell> releases,
    @Nullable String firstSafeRelease,
    @Nullable String basis,
    List<List<String>> minimalFixes,
    @Nullable String advice,
    @Nullable MemoryMatrix memory) {
  /**
   * The outcome on one release.
   *
   * @param unfired the faults and the starts of operations that never fired, which can make a
   *     verdict say less than it seems to
   * @param unmet how it differs from what the file expects of this release
   */
  public record Cell(
      String release,
      Verdict verdict,
      Impact impact,
      Result.Totals totals,
      long evictions,
      BigDecimal longestWait,
      String digest,
      List<ViolationKind> violations,
      List<String> unfired,
      boolean expected,
      List<String> unmet) {}

  public static Matrix of(Scenario scenario, boolean tryingFixes, Progress progress) {
    Map<Release, Expectation> expected =
        scenario.expectation() == null ? Map.of() : scenario.expectation().releases();
    List<Cell> cells = new ArrayList<>();
    Outcome violated = null;
    Set<Release> safe = new HashSet<>();
    for (Release release : scenario.releases()) {
      progress.report("Running releases", cells.size(), scenario.releases().size());
      Outcome outcome = Sim.run(scenario.with(Overrides.release(release)));
      WorkloadStart.checkAfter(scenario, outcome.result());
      Result result = outcome.result();
      Expectation expectation = expected.get(release);
      cells.add(
          new Cell(
              release.toString(),
              result.verdict(),
              requireNonNull(result.impact()),
              result.totals(),
              result.count(Counter.EVICTIONS),
              requireNonNull(result.latency()).max(),
              result.digest(),
              result.kinds(),
              Stream.concat(
                      outcome.unfired().stream().map(FaultInfo::summary),
                      outcome.untriggered().stream().map(op -> "start of " + op))
                  .toList(),
              expectation != null,
              expectation == null
                  ? List.of()
                  : expectation.unmetBy(result, outcome.scenario().builds())));
      if (result.isSafe()) {
        safe.add(release);
      } else {
        violated = outcome;
      }
    }
    String firstSafe =
        SafeFrom.among(scenario.releases(), safe::contains).map(Release::toString).orElse(null);
    Outcome own = Sim.run(scenario);
    MemoryMatrix memory = MemoryMatrix.of(own, progress).orElse(null);
    Outcome basis = own.result().isSafe() ? violated : own;
    if (basis == null || !tryingFixes || !Remedies.apply(basis)) {
      return new Matrix(scenario.name(), cells, firstSafe, null, List.of(), null, memory);
    }
    Remedies remedies = Remedies.find(basis, progress);
    return new Matrix(
        scenario.name(),
        cells,
        firstSafe,
        basis.scenario().builds().get(0).toString(),
        remedies.minimal().stream().map(set -> set.stream().map(Fix::toString).toList()).toList(),
        remedies.describeFixes(),
        memory);
  }
}
