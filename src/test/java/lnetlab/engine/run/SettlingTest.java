package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import lnetlab.testing.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a site's run ends, and what is then held against it. */
class SettlingTest {
  private static final String ROUTED =
      """
      nodes:
        a: {nids: [10.0.1.1@o2ib1], routes: [{net: o2ib2, gateway: r}]}
        r: {nids: [10.0.1.9@o2ib1, 10.0.2.9@o2ib2], forwarding: true}
        b: {nids: [10.0.2.1@o2ib2], routes: [{net: o2ib1, gateway: r}]}
      workload: [{id: put, op: put, from: a, to: b, ack: true, at: 100s}]
      """;
  private static final String RAILS =
      """
      nodes:
        a: {nids: [10.0.1.1@tcp, 10.0.1.2@tcp]}
        b: {nids: [10.0.1.3@tcp, 10.0.1.4@tcp]}
      """;

  private static List<ViolationKind> kinds(Result result) {
    return result.violations().stream().map(Result.Finding::kind).toList();
  }

  private static double end(Lab.Run run) {
    return run.history().get(run.history().size() - 1).time() / (double) Time.SECOND;
  }

  @Test
  void aRunEndsAfterOneRoundOfRouterChecks() {
    Lab.Run run = Lab.of(ROUTED).run();
    assertThat(run.ends()).isEqualTo("put=0/right");
    assertThat(end(run)).isBetween(160.0, 162.0);
  }

  @Test
  void aRunWaitsForARouteToComeBack() {
    Lab.Run run =
        Lab.of(ROUTED + "faults: [{kind: power-off, node: r, at: 110s, until: 500s}]").run();
    assertThat(run.facts(LnetFact.RouteChanged.class).stream().map(LnetFact.RouteChanged::up))
        .contains(false)
        .endsWith(true);
    assertThat(kinds(run.result())).isEmpty();
    assertThat(end(run)).isBetween(500.0, 800.0);
  }

  @Test
  void aRouteThatIsStillDownWhenTheTimeRunsOutIsUnrecovered() {
    Result result =
        Lab.of(ROUTED + "settle: 1ms\nfaults: [{kind: power-off, node: r, at: 110s, until: 500s}]")
            .result();
    assertThat(kinds(result)).containsExactly(ViolationKind.UNRECOVERED, ViolationKind.UNRECOVERED);
    assertThat(result.violations().get(0).message())
        .isEqualTo(
            "a still has its route to o2ib2 through 10.0.1.9@o2ib1 down, although that router works");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "power-off, node: r",
        "pause, node: r",
        "partition, between: [[a], [r]]",
        "link-down, nid: 10.0.2.9@o2ib2",
        "drop, from: a, to: r"
      })
  void whatAFaultThatNeverEndsBlocksIsNoViolation(String fault) {
    Lab.Run run = Lab.of(ROUTED + "faults: [{kind: " + fault + ", at: 10s}]").run();
    assertThat(run.result().totals().failed()).isOne();
    assertThat(kinds(run.result())).isEmpty();
  }

  @Test
  void anOperationThatOutlastsTheTimeIsAHang() {
    Result result =
        Lab.of(ROUTED + "settle: 10s\nfaults: [{kind: power-off, node: b, at: 99s, until: 101s}]")
            .result();
    assertThat(kinds(result)).contains(ViolationKind.HANG);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "5, 1"})
  void aPeerInterfaceThatRecoveryHasGivenUpOnIsUnrecovered(int limit, int violations) {
    Script script = new Script(RAILS + "lnet: {lnet_recovery_limit: " + limit + "}");
    script.at(1, "a", "lnetctl discover 10.0.1.3@tcp");
    script.at(2, "a", "lnetctl ping --source 10.0.1.1@tcp 10.0.1.4@tcp");
    script.at(20, "a", "lnetctl peer set --health 500 --nid 10.0.1.4@tcp");
    assertThat(kinds(script.result())).hasSize(violations).isSubsetOf(ViolationKind.UNRECOVERED);
  }

  @Test
  void aStaleStatusForWhichARouterDropsMessagesIsUnrecovered() {
    Result result =
        Lab.of(ROUTED + "faults: [{kind: link-down, nid: 10.0.2.1@o2ib2, at: 10s, until: 11s}]")
            .set("lnet.lnet_health_sensitivity=0")
            .result();
    assertThat(result.violations())
        .extracting(Result.Finding::message)
        .containsExactly("r still passes over 10.0.2.1@o2ib2, which works but is marked DOWN");
  }

  @Test
  void aStaleStatusThatBlocksNothingIsNoViolation() {
    Script script =
        new Script(RAILS + "faults: [{kind: link-down, nid: 10.0.1.2@tcp, at: 3s, until: 9s}]");
    Script.Answer shown = script.at(10, "a", "lnetctl net show");
    assertThat(shown.get("10.0.1.2@tcp", "status")).isEqualTo("down");
    assertThat(kinds(script.result())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "64, 40"})
  void routersInARowBlockEachOthersDiscoveryWhenBufferCreditsRunOut(
      int bufferCredits, int succeeded) {
    Result result =
        Lab.of(
                """
        lnet: {peer_buffer_credits: %d}
        nodes:
          a: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: r}, {net: tcp3, gateway: r, hops: 2}]}
          r: {nids: [10.0.1.9@tcp1, 10.0.2.1@tcp2], forwarding: true, routes: [{net: tcp3, gateway: s}]}
          s: {nids: [10.0.2.2@tcp2, 10.0.3.9@tcp3], forwarding: true, routes: [{net: tcp1, gateway: r}]}
          b: {nids: [10.0.3.1@tcp3], routes: [{net: tcp2, gateway: s}, {net: tcp1, gateway: s, hops: 2}]}
        workload:
          - {op: get, from: a, to: b, size: 8B, at: 1s, count: 20, concurrency: 20}
          - {op: get, from: b, to: a, size: 8B, at: 1s, count: 20, concurrency: 20}
        """
                    .formatted(bufferCredits))
            .result();
    assertThat(result.totals().succeeded()).isEqualTo(succeeded);
  }
}
