package lnetlab.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.api.Lnetlab;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Json;
import lnetlab.lnet.LnetFact;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row of the table of behaviours decides its outcome, from its first tag on. */
public class ReleaseRowsTest {
  private static final String ROUTED =
      """
      nodes:
        a: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: r}]}
        r: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}
        b: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: r}]}
      """;

  private static final String CUT =
      """
      nodes: {a: {nids: [10.0.0.1@%1$s]}, b: {nids: [10.0.0.2@%1$s]}}
      workload:
        - {id: warm, at: 1s, op: put, from: a, to: b, size: 256B, ack: true}
        - {id: cut, at: 10s, op: put, from: a, to: b, size: 256B, ack: true}
      faults: [{kind: partition, between: [[a], [b]], at: 7s, until: %2$s}]
      """;

  private static Lab input(String name) {
    return new Lab(Scenario.load(Path.of("test/resources/releases", name + ".yaml")));
  }

  private static long failures(Lab lab) {
    return lab.result().totals().failed();
  }

  private static Object printed(Lab lab, String key) {
    List<Result.CommandRun> runs = lab.result().commands();
    return Json.MAPPER.valueToTree(runs.get(runs.size() - 1).output()).findValuesAsText(key);
  }

  private static Arguments row(
      String fix, Lab lab, Function<Lab, Object> measure, Object without, Object with) {
    return Arguments.of(fix, lab, measure, without, with);
  }

  static Stream<Arguments> rows() {
    return Stream.concat(rowsFromFiles(), rowsOfRouters());
  }

  private static Stream<Arguments> rowsFromFiles() {
    return Stream.of(
        row("notify-sets-status", input("discovery-off-route"), ReleaseRowsTest::failures, 0L, 50L),
        row(
            "connect-timeout-blames-both",
            input("tcp-connect-unanswered"),
            ReleaseRowsTest::failures,
            0L,
            1L),
        row(
            "time-out-connect-request",
            input("o2ib-connect-unanswered"),
            ReleaseRowsTest::failures,
            1L,
            0L),
        row(
            "deadline-while-connecting",
            input("o2ib-connect-unanswered").set("faults.1.by=10s"),
            ReleaseRowsTest::failures,
            1L,
            0L),
        row(
            "keep-sockets-on-drop-rule",
            input("tcp-simulated-error"),
            lab -> lab.result().count(Counter.PEERS_DELETED) > 0,
            true,
            false),
        row(
            "round-robin-across-nets",
            input("rail-returns"),
            lab ->
                lab.run().facts(LnetFact.Dispatched.class).stream()
                    .filter(
                        sent ->
                            sent.op().stream() == 2 && sent.hop().net().equals(Net.parse("o2ib1")))
                    .count(),
            50L,
            25L),
        row(
            "one-health-sensitivity",
            input("gateway-sensitivity"),
            lab ->
                lab.run().facts(LnetFact.HealthChanged.class).stream()
                    .anyMatch(change -> change.value() == 999),
            true,
            false),
        row(
            "restore-status-on-link-up",
            Lab.file("findings/link-returns-as-down"),
            ReleaseRowsTest::failures,
            1L,
            0L),
        row(
            "status-follows-health",
            Lab.file("findings/rail-is-never-pinged"),
            lab -> lab.result().isSafe(),
            true,
            false));
  }

  private static Stream<Arguments> rowsOfRouters() {
    return Stream.of(
        row(
            "ping-ends-on-failed-send",
            Lab.of(
                ROUTED
                    + "commands: [{at: 1s, node: a, run: lnetctl ping --timeout 9 10.0.7.1@tcp7}]"),
            lab -> lab.result().commands().get(0).seconds().intValue(),
            9,
            0),
        row(
            "graceful-routing",
            Lab.of(
                ROUTED
                    + "commands: [{at: 1s, node: r, run: lnetctl set routing 0}, {at: 2s, node: r, run: lnetctl routing show}]"),
            lab -> printed(lab, "enable"),
            List.of("0"),
            List.of("2")),
        row(
            "keep-pool-sizes",
            Lab.of(
                ROUTED
                    + """
                lnet: {large_router_buffers: 300}
                commands:
                  - {at: 1s, node: r, run: lnetctl set routing 0}
                  - {at: 200s, node: r, run: lnetctl set routing 1}
                  - {at: 201s, node: r, run: lnetctl routing show}
                """),
            lab -> printed(lab, "nbuffers"),
            List.of("2048", "16384", "1024"),
            List.of("2048", "16384", "300")),
        row(
            "direct-send-to-down-peer",
            Lab.of(
                """
                lnet: {check_routers_before_use: 1}
                nodes: {r: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}, a: {nids: [10.0.1.1@tcp1]}}
                workload: [{at: 200s, op: ping, from: r, to: a}]
                """),
            ReleaseRowsTest::failures,
            1L,
            0L),
        row(
            "check-each-router-net",
            Lab.of(
                """
                nodes:
                  a: {nids: [10.0.1.1@tcp1, 10.0.3.1@tcp3], routes: [{net: tcp2, gateway: 10.0.1.9@tcp1}]}
                  r: {nids: [10.0.1.9@tcp1, 10.0.3.9@tcp3, 10.0.2.9@tcp2], forwarding: true}
                commands:
                  - {at: 1s, node: a, run: lnetctl udsp add --src tcp1 --priority 0}
                  - {at: 500s, node: r, run: lnetctl net show --net tcp3}
                """),
            lab ->
                lab.run().facts(LnetFact.StatusChanged.class).stream()
                    .anyMatch(
                        change ->
                            change.local()
                                && !change.up()
                                && change.nid().equals(Nid.parse("10.0.3.9@tcp3"))),
            true,
            false));
  }

  /** What shows that fix here, just before its first tag. */
  public static Stream<Lab> labsOf(Fix fix) {
    return rows()
        .map(Arguments::get)
        .filter(row -> row[0].equals(fix.toString()))
        .map(row -> ((Lab) row[1]).on(tagBefore(fix)));
  }

  private static Release tagBefore(Fix fix) {
    return Release.TAGS.get(Release.TAGS.indexOf(fix.origin().firstTag()) - 1);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("rows")
  void aRowDecidesByItsTagAndByItsSwitch(
      String id, Lab lab, Function<Lab, Object> measure, Object without, Object with) {
    Fix fix = Lab.fix(id);
    Release first = fix.origin().firstTag();
    Release before = tagBefore(fix);
    assertThat(Stream.of(lab.on(before), lab.on(first).without(fix)))
        .map(measure)
        .containsOnly(without);
    assertThat(Stream.of(lab.on(first), lab.on(before).with(fix))).map(measure).containsOnly(with);
    assertThat(lab.on(before).with(fix).result().coverage().fixes().get(id)).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "2.15.3, 1",
    "2.15.4, 1",
    "2.15.5, 0",
    "2.15.9, 0",
    "2.15.61, 1",
    "2.15.62, 0",
    "2.17.57, 0"
  })
  void aBackportIsOnlyInTheTagsThatHaveIt(String tag, long failed) {
    assertThat(
            Lnetlab.load(Lab.CATALOGUE.resolve("sites/lu-17476-match-any-peer-nid.yaml"))
                    .driver(tag)
                    .run()
                    .operation("reply")
                    .status()
                != 0)
        .isEqualTo(failed > 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.12.9", "2.15.70", "2.17.58", "2.18.0", "new"})
  void whatIsNoKnownTagIsRefused(String tag) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Terms.release(tag))
        .withMessageContaining("from 2.15.0 to 2.17.57");
  }

  @Test
  void aTicketStandsForAllItsSwitches() {
    Lnetlab old = Lnetlab.load(Lab.CATALOGUE.resolve("allocation-race.yaml"));
    assertThat(old.run().isSafe()).isFalse();
    assertThat(old.with("LU-17271").run().isSafe()).isTrue();
    assertThat(old.set("driver.with", "[lu-17271]").run().isSafe()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Terms.fix("LU-1"))
        .withMessageContaining("no switch for LU-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"false-unrecovered-2.16-stays-down", "false-unrecovered-2.16-rail"})
  void before2170ALinkThatReturnsLeavesNothingBehind(String name) {
    Result result = input(name).result();
    assertThat(result.isSafe()).isTrue();
    assertThat(result.totals().failed()).isZero();
  }

  @Test
  void aParameterThatAReleaseLacksIsIgnoredWithAWarning() {
    Result given = input("absent-parameter").result();
    assertThat(given.warnings()).anyMatch(each -> each.contains("2.15.8 has no such parameter"));
    assertThat(given.digest()).isEqualTo(input("absent-parameter").set("lnet=").result().digest());
  }

  @ParameterizedTest
  @CsvSource({"2.15.4, 256", "2.15.5, 16", "2.15.52, 256", "2.15.53, 16"})
  void oldPoolsHaveAFloor(String tag, String large) {
    Lab lab =
        Lab.of(
            ROUTED
                + "lnet: {large_router_buffers: 16}\ncommands: [{node: r, run: lnetctl routing show}]");
    assertThat(printed(lab.on(Release.of(tag)), "nbuffers"))
        .isEqualTo(List.of("2048", "16384", large));
  }

  @ParameterizedTest
  @CsvSource({"2.15.8, false", "2.15.52, true"})
  void aFarLinksFailureIsLoggedOnlyOnceRepliesSetTheFlag(String tag, boolean logged) {
    Lab.Run run = input("far-side-down").on(Release.of(tag)).run();
    assertThat(run.facts(LnetFact.RouteChanged.class))
        .anyMatch(route -> !route.up() && route.net().equals(Net.parse("o2ib2")));
    assertThat(
            run.facts(LnetFact.RouteFlagged.class).stream()
                .anyMatch(route -> !route.up() && route.net().equals(Net.parse("o2ib2"))))
        .isEqualTo(logged);
  }

  @Test
  void aStaleConnectionTakesARouteDownWhereDiscoveryIsOff() {
    assertThat(failures(input("stale-connection"))).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({
    "o2ib, 4, 256, 8",
    "o2ib, 512, 1024, 255",
    "o2ib, 64, 32, 32",
    "tcp, 512, 256, 256",
    "tcp, 4, 256, 4"
  })
  void peerCreditsAreClampedAsTheDriverClampsThem(String net, int asked, int credits, int taken) {
    Lab lab =
        Lab.of(
            """
            driver: {peer_credits: %d, credits: %d}
            nodes: {a: {nids: [10.0.0.1@%s]}}
            commands: [{node: a, run: lnetctl net show -v --net %3$s}]
            """
                .formatted(asked, credits, net));
    assertThat(printed(lab, "peer_credits")).isEqualTo(List.of(Integer.toString(taken)));
    assertThat(lab.result().warnings()).hasSize(asked == taken ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource({
    "seed=1, 13.8",
    "driver.retry_count=0, 2.3",
    "driver.retry_count=7, 18.4",
    "fabric.retry_timeout=30s, 30"
  })
  void aQueuePairGivesUpAfterItsTriesUnlessTheLinkSaysOtherwise(String setting, double seconds) {
    Result.Operation cut =
        Lab.of(CUT.formatted("o2ib", "100s")).set(setting).result().operation("cut");
    assertThat(cut.status()).isEqualTo(-5);
    assertThat(cut.seconds().doubleValue()).isCloseTo(seconds, within(0.01));
  }

  @Test
  void tcpGoesOnDoublingItsWaitThroughAPartition() {
    Result.Operation cut = Lab.of(CUT.formatted("tcp", "25s")).result().operation("cut");
    assertThat(cut.status()).isZero();
    assertThat(cut.seconds().doubleValue()).isCloseTo(25.4, within(0.01));
  }
}
