package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import lnetlab.io.Progress;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.shrink.Findings;
import lnetlab.shrink.SearchFinding;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegressionTest {
  /** The first runs of a search are the same however many follow, so fewer prove as much. */
  private static final int LEAST_RUNS = Integer.getInteger("regression.runs", 0);

  private static final String ONE_RAIL_IS_CUT =
      """
      nodes:
        client: {nids: [10.0.0.1@o2ib]}
        server: {nids: [10.0.0.2@o2ib, 10.0.0.3@o2ib, 10.0.0.4@o2ib]}
      workload:
        - {id: warm-up, op: put, from: server, to: client, size: 256B, ack: true, at: 1s}
        - {id: put, op: put, from: server, to: client, size: 256B, ack: true, at: 20s}
      faults:
        - {kind: link-down, nid: 10.0.0.4@o2ib, at: 5s}
        - {kind: partition, between: [[client], [%s]], one_way: true, at: 19s, until: 400s}
      """;

  private static Overrides adding(String fix) {
    return Overrides.adding(List.of(Lab.fix(fix)));
  }

  /** A short search shrinks only its simplest schedule. */
  private static List<SearchFinding> search(Lab lab, Overrides baseline, int runs) {
    Scenario scenario = lab.scenario().against(baseline);
    List<Candidate> candidates =
        new RandomSearch(Math.max(runs, LEAST_RUNS), 0, 1, 2)
            .run(scenario, () -> false, Progress.NONE)
            .candidates();
    int shrunk = LEAST_RUNS > 0 ? candidates.size() : Math.min(1, candidates.size());
    return Findings.of(scenario, candidates.subList(0, shrunk), 2, Progress.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      use-fatal-ni            | two-rails  | 2.17.0  | 100 | EHOSTUNREACH after its initiator finds no interface
      push-link-state         | two-rails  | 2.17.0  | 50  | fails with ETIMEDOUT,
      route-ignores-health    | one-router | 2.17.0  | 25  | EHOSTUNREACH after its initiator finds no route
      forward-to-quiet-peer   | one-router | 2.15.61 | 100 | drops a message for a peer that it takes for dead
      forward-to-healthier-ni | one-router | 2.17.0  | 200 | a router fails to forward a message
      """)
  @Tag("slow")
  void aPlainWorkloadRediscoversWhatAFixOfLnetIsFor(
      String id, String workload, String release, int runs, String symptom) {
    assumeTrue(runs <= Math.max(100, LEAST_RUNS), "it takes -Dregression.runs=2000");
    Fix fix = Lab.fix(id);
    Lab lab = Lab.file("search/" + workload).on(Release.of(release)).without(fix);
    List<SearchFinding> findings = search(lab, adding(id), runs);
    assertThat(findings).anyMatch(finding -> finding.message().contains(symptom));
    for (SearchFinding finding : findings) {
      Lab found = new Lab(finding.outcome().scenario());
      Result baseline = found.with(fix).result();
      String victim = finding.message().split(" ", 2)[0];
      assertThat(finding.kind()).isEqualTo(ViolationKind.REGRESSION);
      assertThat(finding.fixes()).containsExactly(List.of(fix));
      assertThat(found.scenario().triggers()).isEmpty();
      assertThat(Lab.ends(found.result())).doesNotContain(victim + "=0/right");
      assertThat(Lab.ends(baseline)).contains(victim + "=0/right");
      assertThat(found.set("seed=7").with(fix).run().ends()).contains(victim + "=0/right");
    }
  }

  @Test
  void aReleaseAgainstItselfFindsNothing() {
    assertThat(search(Lab.file("search/one-router"), Overrides.release(Release.V2_17_0), 25))
        .isEmpty();
  }

  /** The push of the link's state uses up turns, so the two runs send the PUT different ways. */
  @Test
  void aFailureThatComesOnlyFromWhoseTurnItWasIsNoRegression() {
    Fix fix = Lab.fix("push-link-state");
    int lucky = 0;
    for (String rail : List.of("10.0.0.2@o2ib", "10.0.0.3@o2ib")) {
      Lab own = Lab.of(ONE_RAIL_IS_CUT.formatted(rail)).without(fix);
      if (own.result().count(Counter.FAILED) > own.with(fix).result().count(Counter.FAILED)) {
        lucky++;
        Baseline baseline =
            new Baseline(own.scenario(), adding("push-link-state"), new StepBound(own.scenario()));
        assertThat(baseline.provenIn(own.scenario(), any -> true)).isNull();
      }
    }
    assertThat(lucky).isPositive();
  }

  @Test
  void anExhaustiveSearchFindsARegressionToo() {
    Scenario scenario =
        Lab.of(
                """
                driver: {without: [use-fatal-ni]}
                nodes: {client: {nids: [10.0.0.1@tcp]}, server: {nids: [10.0.0.2@tcp]}}
                workload: [{id: put, at: 1s, op: put, from: client, to: server, size: 256B, ack: true}]
                chaos: {kinds: [link-down], nodes: client, max_faults: 1, until: 1ms, max_delay: 2s}
                """)
            .scenario()
            .against(adding("use-fatal-ni"));
    Search search = new Lab(scenario).searchExhaustively(false);
    assertThat(Findings.of(scenario, search.candidates(), 1, Progress.NONE))
        .extracting(SearchFinding::message)
        .containsOnly(
            "put fails with EHOSTUNREACH after its initiator finds no interface to use, but succeeds on the baseline");
  }

  @Test
  void whenTimeHasRunOutOneScheduleOfEachSortIsReportedAsItStands() {
    Scenario scenario = Lab.file("search/three-gets").scenario();
    List<Candidate> candidates =
        new RandomSearch(250, 0, 1, 1).run(scenario, () -> false, Progress.NONE).candidates();
    List<String> tasks = new ArrayList<>();
    Findings.Found found =
        new Findings(scenario, 1, () -> 1, (task, done, total) -> tasks.add(task))
            .in(candidates, List.of());
    List<SearchFinding> findings = found.findings();
    assertThat(found.leftOut()).isPositive();
    assertThat(findings).isNotEmpty().noneMatch(SearchFinding::shrunk);
    assertThat(findings).allMatch(finding -> finding.outcome().scenario().ops().total() == 3);
    assertThat(tasks).anyMatch(task -> task.startsWith("Shrinking 1/"));
  }
}
