package lnetlab.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Remedies;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.kfilnd.KfilndFact;
import lnetlab.kfilnd.KfilndFix;
import lnetlab.lnd.Release;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogueTest {
  @ParameterizedTest
  @MethodSource("lnetlab.testing.Lab#catalogue")
  void everyScenarioDoesWhatItExpectsOnEveryRelease(Path file) {
    Scenario scenario = Scenario.load(file);
    assertThat(scenario.expectation()).isNotNull();
    Outcome outcome = Sim.run(scenario);
    assertThat(outcome.unmet()).isEmpty();
    assertThat(outcome.unfired()).isEmpty();
    scenario
        .expectation()
        .releases()
        .forEach(
            (release, expected) ->
                assertThat(expected.unmetBy(new Lab(scenario).on(release).result(), List.of()))
                    .as(release.toString())
                    .isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "lu-16989-tx-fail-after-data, TX_FAIL_AFTER_DATA",
    "lu-16995-data-after-tx-fail, DATA_AFTER_TX_FAIL",
    "lu-17270-early-status, EARLY_STATUS",
    "lu-17271, PURGE_PEER",
    "sites/lu-17271-on-a-router, PURGE_PEER",
    "allocation-race, KEY_BEFORE_PEER",
    "lu-17840-peer-delete, ATOMIC_PEER_DELETE",
    "lu-17841-late-request, SESSION_KEY_IN_REQUEST",
    "findings/status-after-timeout, STATUS_AFTER_TIMEOUT",
    "findings/receive-error-keeps-peer, PURGE_ON_RECEIVE_ERROR",
    "findings/reboot-reuses-session-key, RANDOM_SESSION_KEY",
    "findings/receive-error-before-request, EARLY_RECEIVE_ERROR"
  })
  void oneFixAloneMakesItsScenarioSafe(String name, KfilndFix fix) {
    Outcome outcome = Sim.run(Lab.file(name).scenario());
    assertThat(outcome.result().isSafe()).isFalse();
    assertThat(Remedies.find(outcome, Progress.NONE).minimal()).containsExactly(List.of(fix));
  }

  @Test
  void keepingStalePeersWidenedTheWindow() {
    assertThat(
            Lab.file("lu-16214-stale-peers").without(KfilndFix.KEEP_STALE_PEERS).result().isSafe())
        .isTrue();
  }

  @Test
  void theFixesThatPreventNoViolationStillWorkAlone() {
    assertThat(
            Lab.file("lu-16990-timeout-health")
                .with(KfilndFix.NETWORK_TIMEOUT_ON_CANCEL)
                .result()
                .operation("first")
                .health())
        .isEqualTo("NETWORK_TIMEOUT");
    assertThat(
            Lab.file("lu-17838-two-hellos")
                .with(KfilndFix.SINGLE_HELLO)
                .result()
                .count(Counter.HELLOS))
        .isEqualTo(2);
    assertThat(
            Lab.file("lu-17839-early-message")
                .with(KfilndFix.WAIT_HELLO_RESPONSE)
                .result()
                .count(Counter.DROPPED_MESSAGES))
        .isZero();
    assertThat(
            Lab.file("lu-19474-early-receive")
                .with(KfilndFix.REPLAY_EARLY_RX)
                .result()
                .operation("first")
                .status())
        .isZero();
  }

  @Test
  void aMixedPairFallsBackToVersionOneAndItsFlaw() {
    Lab.Run run =
        Lab.file("lu-17841-late-request")
            .on(Release.V2_17_0)
            .set("nodes.client.driver=2.15.61")
            .run();
    assertThat(run.facts(KfilndFact.HelloTaken.class))
        .extracting(KfilndFact.HelloTaken::version)
        .containsOnly(1);
    assertThat(run.result().kinds()).contains(ViolationKind.CORRUPTION);
  }

  @Test
  void aRollingUpgradeEndsOnVersionTwo() {
    assertThat(Lab.file("rolling-upgrade").run().facts(KfilndFact.HelloTaken.class))
        .extracting(KfilndFact.HelloTaken::version)
        .startsWith(1)
        .endsWith(2);
  }

  @Test
  void aUserSeesWhichBlockHoldsWhichAndChecksumsCatchIt() {
    Lab lab = Lab.file("file-write-corruption");
    assertThat(lab.result().violations())
        .extracting(Result.Finding::message)
        .contains("block 7 of file results.dat holds block 3's data");
    Result checked = lab.set("files.checksums=true").result();
    assertThat(checked.kinds()).containsExactly(ViolationKind.MISDELIVERY);
    assertThat(checked.count(Counter.CHECKSUM_ERRORS)).isPositive();
    assertThat(checked.totals().succeeded()).isEqualTo(20);
  }
}
