package lnetlab.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.history.HistoryEntry;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import lnetlab.testing.Script;
import lnetlab.whatif.Remedies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What kfilnd's fixes, keys and hellos do in whole scenarios. */
class KfilndScenariosTest {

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

  @ParameterizedTest
  @CsvSource({"peer_credits: 3, 3", "credits: 5, 5", "release: 2.17.0, 16"})
  void creditsBoundWhatIsInFlight(String setting, int most) {
    Lab.Run run =
        Lab.of(
                "driver: {"
                    + setting
                    + "}\nworkload: [{op: get, from: server, to: client, count: 40, concurrency: 40}]")
            .run();
    // A queued send gets its key just before the finished one frees its own.
    assertThat(
            run.facts(KfilndFact.Allocated.class).stream()
                .mapToInt(KfilndFact.Allocated::mrKey)
                .max())
        .hasValue(most + 1);
    assertThat(run.result().count(Counter.CREDIT_WAITS)).isEqualTo(40 - most);
    assertThat(run.result().totals().succeeded()).isEqualTo(40);
  }

  @Test
  void kfilndStartsItsSessionKeysAgainWhenItsInterfaceIsAddedAgain() {
    Script script =
        new Script("nodes: {a: {nids: [1@kfi]}, b: {nids: [2@kfi]}, c: {nids: [3@kfi]}}");
    script.at(1, "a", "lnetctl ping 2@kfi");
    script.at(2, "a", "lnetctl net del --net kfi");
    Script.Answer removed = script.at(3, "a", "lnetctl ping 3@kfi");
    script.at(4, "a", "lnetctl net add --nid 1@kfi");
    Script.Answer added = script.at(5, "a", "lnetctl ping 3@kfi");
    Script.Answer absent = script.at(6, "b", "lnetctl ping 9@kfi");
    assertThat(Stream.of(removed, added, absent).map(Script.Answer::succeeded))
        .containsExactly(false, true, false);
    assertThat(
            script.run().history().stream()
                .filter(entry -> entry.node() == 0)
                .map(HistoryEntry::fact)
                .filter(KfilndFact.PeerChanged.class::isInstance)
                .map(fact -> ((KfilndFact.PeerChanged) fact).sessionKey()))
        .hasSizeGreaterThan(2)
        .containsOnly(1);
  }
}
