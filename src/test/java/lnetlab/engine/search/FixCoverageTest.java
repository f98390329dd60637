package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import lnetlab.core.history.Detail;
import lnetlab.core.history.FixReached;
import lnetlab.host.Behaviours;
import lnetlab.release.Fix;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import lnetlab.whatif.ReleaseRowsTest;
import lnetlab.whatif.RpcFixesTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixCoverageTest {
  private static final List<Lab> CATALOGUE =
      Stream.concat(
              Lab.scenariosIn(Lab.CATALOGUE.resolve("findings")).stream(),
              Lab.catalogue().stream()
                  .filter(file -> file.toString().matches(".*(lu-|allocation).*")))
          .map(file -> new Lab(Scenario.load(file)))
          .toList();

  private static final Map<String, Result> AS_THEY_ARE = new ConcurrentHashMap<>();

  static List<Fix> fixes() {
    return Behaviours.fixes();
  }

  private static Lab switching(Lab lab, Fix fix) {
    return lab.scenario().builds().get(0).has(fix) ? lab.without(fix) : lab.with(fix);
  }

  private static long countOf(Fix fix, Result result) {
    return result.coverage().fixes().getOrDefault(fix.toString(), 0L);
  }

  @ParameterizedTest
  @MethodSource("fixes")
  void aFixThatChangesHowOperationsEndHasBeenCounted(Fix fix) {
    long counted = 0;
    for (Lab lab :
        Stream.concat(
                CATALOGUE.stream(),
                Stream.concat(ReleaseRowsTest.labsOf(fix), RpcFixesTest.labsOf(fix)))
            .toList()) {
      Result before =
          AS_THEY_ARE.computeIfAbsent(lab.scenario().document().toYaml(), unused -> lab.result());
      Result after = switching(lab, fix).result();
      long count = countOf(fix, before) + countOf(fix, after);
      counted += count;
      if (count == 0) {
        assertThat(Lab.ends(after)).as(before.scenario()).isEqualTo(Lab.ends(before));
        assertThat(after.errors()).as(before.scenario()).isEqualTo(before.errors());
        assertThat(after.kinds()).as(before.scenario()).isEqualTo(before.kinds());
      }
    }
    assertThat(counted).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "purge-peer",
        "early-status",
        "key-before-peer",
        "route-ignores-health",
        "notify-sets-status",
        "use-fatal-ni",
        "drop-past-deadline"
      })
  void trafficThatGoesWellReachesNoFixAndTheRunSaysSo(String id) {
    Result result =
        Lab.file("sites/kfi-behind-router").set("faults=[]").without(Lab.fix(id)).result();
    assertThat(result.coverage().fixes()).containsExactly(Map.entry(id, 0L));
    assertThat(result.warnings())
        .anyMatch(each -> each.contains(id + " changes was never reached"));
  }

  @Test
  void countingLeavesTheHistoryAsItIs() {
    Lab.Run run =
        Lab.file("findings/status-after-timeout").with(Lab.fix("status-after-timeout")).run();
    assertThat(run.result().coverage().fixes())
        .containsExactly(Map.entry("status-after-timeout", 1L));
    assertThat(run.result().warnings()).isEmpty();
    assertThat(run.facts(FixReached.class)).isEmpty();
    assertThat(run.history())
        .filteredOn(entry -> !(entry.fact() instanceof Detail))
        .hasSize((int) run.outcome().facts());
  }
}
