package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import lnetlab.io.Progress;
import lnetlab.memory.MemorySettings;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.shrink.Findings;
import lnetlab.shrink.SearchFinding;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExploreTest {
  private static Search random(Lab lab, long runs, int shard, int shards, int threads) {
    return new RandomSearch(runs, shard, shards, threads)
        .run(lab.scenario(), () -> false, Progress.NONE);
  }

  private static List<SearchFinding> findings(Lab lab, Search search) {
    return Findings.of(lab.scenario(), search.candidates(), 2, Progress.NONE);
  }

  private static Lab labOf(SearchFinding finding) {
    return new Lab(finding.outcome().scenario());
  }

  @Test
  @Tag("slow")
  void aThousandRunsFindTheCorruptionAndShrinkItForNineteenSeedsInTwenty() {
    assertThat(
            IntStream.rangeClosed(1, 20)
                .filter(
                    seed -> {
                      Lab lab = Lab.file("search/three-gets").set("seed=" + seed);
                      List<SearchFinding> findings = findings(lab, random(lab, 1000, 0, 1, 2));
                      return !findings.isEmpty()
                          && findings.stream()
                              .allMatch(finding -> finding.kind() == ViolationKind.CORRUPTION)
                          && labOf(findings.get(0)).scenario().ops().total() == 2
                          && labOf(findings.get(0)).scenario().faults().size() <= 2;
                    })
                .count())
        .isGreaterThanOrEqualTo(19);
  }

  @Test
  void findingsDependOnNeitherThreadsNorShards() {
    Lab lab = Lab.file("search/every-fault");
    Function<Search, List<String>> texts =
        search ->
            findings(lab, search).stream()
                .map(finding -> labOf(finding).scenario().document().toYaml())
                .toList();
    Search shards =
        random(lab, 3100, 3, 3, 1).and(random(lab, 3100, 2, 3, 2)).and(random(lab, 3100, 1, 3, 3));
    assertThat(shards.runs()).isEqualTo(3100);
    assertThat(texts.apply(shards)).isNotEmpty().isEqualTo(texts.apply(random(lab, 3100, 0, 1, 1)));
  }

  @Test
  void noFaultOfAFindingCanGoAndItsTimesAreTriggers() {
    Lab lab = Lab.file("search/every-fault");
    assertThat(findings(lab, random(lab, 5000, 0, 1, 2)))
        .isNotEmpty()
        .allSatisfy(
            finding -> {
              assertThat(labOf(finding).scenario().triggers()).isNotEmpty();
              for (int fault = 0; fault < labOf(finding).scenario().faults().size(); fault++) {
                Scenario scenario = labOf(finding).scenario();
                int gone = fault;
                assertThat(
                        new Lab(scenario.edit(draft -> draft.faults.remove(gone))).result().kinds())
                    .doesNotContain(finding.kind());
              }
            });
  }

  @Test
  void withPurgePeerAloneTheExhaustiveSearchFindsTheAllocationRace() {
    Lab lab = Lab.file("search/three-gets").with(Lab.fix("purge-peer")).set("chaos.max_faults=2");
    assertThat(findings(lab, lab.searchExhaustively(true)))
        .anyMatch(finding -> labOf(finding).with(Lab.fix("key-before-peer")).result().isSafe());
  }

  @Test
  void aSiteCanBeSearchedWithEveryKindOfOutage() {
    Lab lab = new Lab(Scenario.load(Path.of("test/resources/site.yaml")));
    assertThat(random(lab, 20, 0, 1, 1).runs()).isEqualTo(20);
  }

  @Test
  void onTheFixedReleaseTheExhaustiveSearchOfTwoFaultsCompletesAndFindsNothing() {
    Search search =
        Lab.file("search/three-gets")
            .on(Release.V2_16_0)
            .set("chaos.max_faults=2")
            .searchExhaustively(true);
    assertThat(search.isComplete()).isTrue();
    assertThat(search.candidates()).isEmpty();
    assertThat(search.reached())
        .contains("WAIT_TIMEOUT_COMP TIMEOUT", "WAIT_TIMEOUT_TAG_COMP TAG_RX_OK");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "early-status",
        "purge-peer",
        "key-before-peer",
        "atomic-peer-delete",
        "session-key-in-request",
        "tx-fail-after-data",
        "data-after-tx-fail"
      })
  @Tag("slow")
  void takingAwayAFixGivesAFindingThatIsSafeWithIt(String id) {
    Fix fix = Lab.fix(id);
    Lab lab = Lab.file("search/mixed-gets").without(fix);
    assertThat(findings(lab, random(lab, 30_000, 0, 1, 2)))
        .anyMatch(finding -> labOf(finding).with(fix).result().isSafe());
  }

  @ParameterizedTest
  @EnumSource(MemorySettings.Cow.class)
  void withNoOrderTheSearchFindsTheStaleReadAndClearsTheOtherWays(MemorySettings.Cow cow) {
    Lab lab = Lab.file("cow-stale-tlb").set("order=[]", "memory.cow=" + cow);
    Search search = lab.searchExhaustively(true);
    assertThat(search.isComplete()).isTrue();
    assertThat(findings(lab, search))
        .extracting(SearchFinding::kind)
        .isEqualTo(
            cow == MemorySettings.Cow.UPDATE_THEN_FLUSH
                ? List.of(ViolationKind.STALE_READ)
                : List.of());
  }
}
