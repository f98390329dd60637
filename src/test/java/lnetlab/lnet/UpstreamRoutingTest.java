package lnetlab.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.testing.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Lustre's {@code sanity-lnet.sh} asserts of routers, by its test numbers. */
class UpstreamRoutingTest {
  private static final String A = "10.0.1.1@tcp1";
  private static final String B = "10.0.2.1@tcp2";
  private static final String NEAR = "10.0.1.9@tcp1";
  private static final String FAR = "10.0.2.9@tcp2";
  private static final String ROUTES = "lnetctl route show -v";
  private static final String SELFTEST =
      """
      workload:
        - {op: put, from: a, to: b, ack: true, size: 4KiB, at: 20s, count: 20, every: 1s}
        - {op: get, from: a, to: b, size: 4KiB, at: 20s, count: 20, every: 1s}
        - {op: put, from: a, to: b, ack: true, size: 1MiB, at: 20s, count: 20, every: 1s}
        - {op: get, from: a, to: b, size: 1MiB, at: 20s, count: 20, every: 1s}
      """;

  private static Script site(String settings, int routers, String more) {
    return new Script(
        """
        lnet: {alive_router_check_interval: 5, router_ping_timeout: 5, %s}
        nodes:
          a: {nids: [10.0.1.1@tcp1]}
          b: {nids: [10.0.2.1@tcp2]}
          c: {nids: [10.0.2.2@tcp2], routes: [{net: tcp1, gateway: 10.0.2.9@tcp2}]}
          r: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}
          s: {nids: [10.0.1.10@tcp1, 10.0.2.10@tcp2], forwarding: %s}
        %s"""
            .formatted(settings, routers > 1, more));
  }

  private static Script routed(String settings, int routers, String more) {
    Script script = site(settings, routers, more);
    for (int router = 9; router < 9 + routers; router++) {
      script.at(1, "a", "lnetctl route add --net tcp2 --gateway 10.0.1." + router + "@tcp1");
      script.at(1, "b", "lnetctl route add --net tcp1 --gateway 10.0.2." + router + "@tcp2");
    }
    return script;
  }

  @ParameterizedTest(name = "test {0}")
  @CsvSource({"220, 0", "221, 1"})
  void routesAreUpAndCarryTrafficBothWays(int test, int discoveryOff) {
    Script script = routed("lnet_peer_discovery_disabled: " + discoveryOff, 1, SELFTEST);
    List<Script.Answer> routes = List.of(script.at(20, "a", ROUTES), script.at(20, "b", ROUTES));
    List<Script.Answer> pings =
        List.of(script.at(20, "a", "lnetctl ping " + B), script.at(20, "b", "lnetctl ping " + A));
    assertThat(routes.stream().map(route -> route.get("state"))).containsOnly("up");
    assertThat(pings).allMatch(Script.Answer::succeeded);
    assertThat(script.result().totals().succeeded()).isEqualTo(80);
  }

  @ParameterizedTest(name = "test {0}")
  @CsvSource({"222, 1, 0, down", "223, 1, 1, down", "224, 0, 0, up", "225, 0, 1, up"})
  void aRouteWithNoWayBackIsDownOnlyIfAsymmetryIsAvoided(
      int test, int avoid, int discoveryOff, String oneWay) {
    Script script =
        site(
            "avoid_asym_router_failure: %d, lnet_peer_discovery_disabled: %d"
                .formatted(avoid, discoveryOff),
            1,
            "faults: [{kind: power-off, node: c, at: 0s}, {kind: power-off, node: a, at: 70s}]");
    Script.Answer unused = script.at(11, "r", "lnetctl net show");
    script.at(12, "a", "lnetctl route add --net tcp2 --gateway " + NEAR);
    Script.Answer halfUsed = script.at(22, "r", "lnetctl net show");
    Script.Answer halfRoute = script.at(32, "a", ROUTES);
    Script.Answer halfPing = script.at(32, "a", "lnetctl ping --timeout 5 " + B);
    script.at(40, "b", "lnetctl route add --net tcp1 --gateway " + FAR);
    List<Script.Answer> routes = List.of(script.at(60, "a", ROUTES), script.at(60, "b", ROUTES));
    Script.Answer ping = script.at(60, "a", "lnetctl ping " + B);
    Script.Answer left = script.at(81, "r", "lnetctl net show");
    Script.Answer leftRoute = script.at(100, "b", ROUTES);
    assertThat(
            Stream.of(unused, halfUsed, left)
                .map(nets -> nets.get(NEAR, "status") + " " + nets.get(FAR, "status")))
        .containsExactly("down down", "up down", "down up");
    assertThat(List.of(halfRoute.get("state"), leftRoute.get("state"))).containsOnly(oneWay);
    assertThat(routes.stream().map(route -> route.get("state"))).containsOnly("up");
    assertThat(List.of(halfPing.succeeded(), ping.succeeded())).containsExactly(false, true);
  }

  @Test
  void test227DropsWhatIsForAPeerThatHasStopped() {
    Script script =
        routed(
            "lnet_peer_discovery_disabled: 1, lnet_health_sensitivity: 0, lnet_transaction_timeout: 10",
            1,
            "faults: [ {kind: power-off, node: b, at: 23s}]");
    Script.Answer before = script.at(20, "a", "lnetctl ping " + B);

    List<Script.Answer> pings =
        List.of(
            script.at(25, "a", "lnetctl ping " + B),
            script.at(125, "a", "lnetctl ping " + B),
            script.at(145, "a", "lnetctl ping " + B));
    Script.Answer peers = script.at(170, "r", "lnetctl peer show -v 4");
    assertThat(before.succeeded()).isTrue();
    assertThat(pings).noneMatch(Script.Answer::succeeded);
    assertThat(peers.of(B).at("/dropped_stats/get").asInt()).isPositive();
  }

  @Test
  void test228KeepsRoutesWhoseGatewaysHaveLostHealth() {
    Script script = routed("", 2, SELFTEST);
    Script.Answer set = script.at(24.999, "a", "lnetctl peer set --health 500 --all");
    assertThat(set.succeeded()).isTrue();
    assertThat(script.result().totals().succeeded()).isEqualTo(80);
    assertThat(script.run().facts(LnetFact.NoPath.class)).isEmpty();
  }

  @Test
  void test236ShowsTheRouterAnInterfaceGoDownAndUp() {
    String second = "10.0.3.1@tcp3";
    Script script =
        new Script(
            """
        lnet: {alive_router_check_interval: 5, router_ping_timeout: 5}
        nodes:
          a: {nids: [10.0.1.1@tcp1, 10.0.3.1@tcp3], routes: [{net: tcp2, gateway: 10.0.1.9@tcp1}]}
          b: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: r}]}
          r: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2, 10.0.3.9@tcp3], forwarding: true}
        """);
    script.at(
        20, "a", "lctl net_drop_add -s %s -d %s -r 1 -e local_timeout".formatted(second, second));
    script.at(20, "a", "lnetctl net set --health 0 --nid " + second);
    script.at(80, "a", "lctl net_drop_del -a");
    script.at(80, "a", "lnetctl net set --health 900 --nid " + second);
    Script.Answer after = script.at(140, "r", "lnetctl peer show");
    assertThat(
            script.run().facts(LnetFact.StatusChanged.class).stream()
                .filter(change -> !change.local())
                .map(change -> change.nid() + " " + change.up()))
        .startsWith(second + " false")
        .endsWith(second + " true")
        .noneMatch(change -> change.startsWith(A));
    assertThat(after.get(second, "state")).isEqualTo("up");
  }

  @Test
  void test256ForwardsAMessageThatWaitedPastItsDeadline() {
    Script script = routed("peer_buffer_credits: 16", 1, "");
    script.at(10, "r", "lnetctl set retry_count 0");
    script.at(10, "r", "lnetctl net set --net tcp2 --lnd-timeout 9");
    script.at(10, "r", "lctl set_param fail_loc=0xe002");
    script.at(10, "r", "lctl net_delay_add -s *@tcp1 -d %s -m GET -r 1 -l 11".formatted(B));
    List<Script.Answer> pings =
        IntStream.rangeClosed(0, 8)
            .mapToObj(number -> script.at(20, "a", "lnetctl ping " + B))
            .toList();
    Script.Answer stats = script.at(60, "r", "lnetctl stats show");
    assertThat(pings).allMatch(Script.Answer::succeeded);
    assertThat(stats.number("drop_count")).isZero();
    assertThat(script.result().command("c14").seconds()).isGreaterThan(BigDecimal.valueOf(20));
  }
}
