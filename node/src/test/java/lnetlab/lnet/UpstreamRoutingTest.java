package lnetlab.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.core.time.Time;
import lnetlab.host.Rack;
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

  /** 80 operations, of both kinds and two sizes. */
  private static Rack withSelftest(Rack rack) {
    for (int size : List.of(4 << 10, 1 << 20)) {
      rack.stream(OpKind.PUT, "a", "b", size, 20, 20).stream(OpKind.GET, "a", "b", size, 20, 20);
    }
    return rack;
  }

  private static Rack site(String settings, int routers) {
    Rack rack =
        new Rack()
            .set("alive_router_check_interval: 5, router_ping_timeout: 5")
            .set(settings)
            .node("a", A)
            .node("b", B)
            .node("c", "10.0.2.2@tcp2")
            .route("tcp1", FAR)
            .node("r", NEAR, FAR)
            .forwarding()
            .node("s", "10.0.1.10@tcp1", "10.0.2.10@tcp2");
    return routers > 1 ? rack.forwarding() : rack;
  }

  private static Rack routed(String settings, int routers) {
    Rack rack = site(settings, routers);
    for (int router = 9; router < 9 + routers; router++) {
      rack.at(1, "a", "lnetctl route add --net tcp2 --gateway 10.0.1." + router + "@tcp1");
      rack.at(1, "b", "lnetctl route add --net tcp1 --gateway 10.0.2." + router + "@tcp2");
    }
    return rack;
  }

  @ParameterizedTest(name = "test {0}")
  @CsvSource({"220, 0", "221, 1"})
  void routesAreUpAndCarryTrafficBothWays(int test, int discoveryOff) {
    Rack rack = withSelftest(routed("lnet_peer_discovery_disabled: " + discoveryOff, 1));
    List<Rack.Reply> routes = List.of(rack.at(20, "a", ROUTES), rack.at(20, "b", ROUTES));
    List<Rack.Reply> pings =
        List.of(rack.at(20, "a", "lnetctl ping " + B), rack.at(20, "b", "lnetctl ping " + A));
    assertThat(routes.stream().map(route -> route.get("state"))).containsOnly("up");
    assertThat(pings).allMatch(Rack.Reply::succeeded);
    assertThat(rack.successes()).isEqualTo(80);
  }

  @ParameterizedTest(name = "test {0}")
  @CsvSource({"222, 1, 0, down", "223, 1, 1, down", "224, 0, 0, up", "225, 0, 1, up"})
  void aRouteWithNoWayBackIsDownOnlyIfAsymmetryIsAvoided(
      int test, int avoid, int discoveryOff, String oneWay) {
    Rack rack =
        site(
                "avoid_asym_router_failure: %d, lnet_peer_discovery_disabled: %d"
                    .formatted(avoid, discoveryOff),
                1)
            .powerOff("c", 0)
            .powerOff("a", 70);
    Rack.Reply unused = rack.at(11, "r", "lnetctl net show");
    rack.at(12, "a", "lnetctl route add --net tcp2 --gateway " + NEAR);
    Rack.Reply halfUsed = rack.at(22, "r", "lnetctl net show");
    Rack.Reply halfRoute = rack.at(32, "a", ROUTES);
    Rack.Reply halfPing = rack.at(32, "a", "lnetctl ping --timeout 5 " + B);
    rack.at(40, "b", "lnetctl route add --net tcp1 --gateway " + FAR);
    List<Rack.Reply> routes = List.of(rack.at(60, "a", ROUTES), rack.at(60, "b", ROUTES));
    Rack.Reply ping = rack.at(60, "a", "lnetctl ping " + B);
    Rack.Reply left = rack.at(81, "r", "lnetctl net show");
    Rack.Reply leftRoute = rack.at(100, "b", ROUTES);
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
    Rack rack =
        routed(
                "lnet_peer_discovery_disabled: 1, lnet_health_sensitivity: 0, lnet_transaction_timeout: 10",
                1)
            .powerOff("b", 23);
    Rack.Reply before = rack.at(20, "a", "lnetctl ping " + B);

    List<Rack.Reply> pings =
        List.of(
            rack.at(25, "a", "lnetctl ping " + B),
            rack.at(125, "a", "lnetctl ping " + B),
            rack.at(145, "a", "lnetctl ping " + B));
    Rack.Reply peers = rack.at(170, "r", "lnetctl peer show -v 4");
    assertThat(before.succeeded()).isTrue();
    assertThat(pings).noneMatch(Rack.Reply::succeeded);
    assertThat(peers.of(B).at("/dropped_stats/get").asInt()).isPositive();
  }

  @Test
  void test228KeepsRoutesWhoseGatewaysHaveLostHealth() {
    Rack rack = withSelftest(routed("", 2));
    Rack.Reply set = rack.at(24.999, "a", "lnetctl peer set --health 500 --all");
    assertThat(set.succeeded()).isTrue();
    assertThat(rack.successes()).isEqualTo(80);
    assertThat(rack.facts(LnetFact.NoPath.class)).isEmpty();
  }

  @Test
  void test236ShowsTheRouterAnInterfaceGoDownAndUp() {
    String second = "10.0.3.1@tcp3";
    Rack rack =
        new Rack()
            .set("alive_router_check_interval: 5, router_ping_timeout: 5")
            .node("a", A, second)
            .route("tcp2", NEAR)
            .node("b", B)
            .route("tcp1", FAR)
            .node("r", NEAR, FAR, "10.0.3.9@tcp3")
            .forwarding();
    rack.at(
        20, "a", "lctl net_drop_add -s %s -d %s -r 1 -e local_timeout".formatted(second, second));
    rack.at(20, "a", "lnetctl net set --health 0 --nid " + second);
    rack.at(80, "a", "lctl net_drop_del -a");
    rack.at(80, "a", "lnetctl net set --health 900 --nid " + second);
    Rack.Reply after = rack.at(140, "r", "lnetctl peer show");
    assertThat(
            rack.facts(LnetFact.StatusChanged.class).stream()
                .filter(change -> !change.local())
                .map(change -> change.nid() + " " + change.up()))
        .startsWith(second + " false")
        .endsWith(second + " true")
        .noneMatch(change -> change.startsWith(A));
    assertThat(after.get(second, "state")).isEqualTo("up");
  }

  @Test
  void test256ForwardsAMessageThatWaitedPastItsDeadline() {
    Rack rack = routed("peer_buffer_credits: 16", 1);
    rack.at(10, "r", "lnetctl set retry_count 0");
    rack.at(10, "r", "lnetctl net set --net tcp2 --lnd-timeout 9");
    rack.at(10, "r", "lctl set_param fail_loc=0xe002");
    rack.at(10, "r", "lctl net_delay_add -s *@tcp1 -d %s -m GET -r 1 -l 11".formatted(B));
    List<Rack.Reply> pings =
        IntStream.rangeClosed(0, 8)
            .mapToObj(number -> rack.at(20, "a", "lnetctl ping " + B))
            .toList();
    Rack.Reply stats = rack.at(60, "r", "lnetctl stats show");
    assertThat(pings).allMatch(Rack.Reply::succeeded);
    assertThat(stats.number("drop_count")).isZero();
    assertThat(pings.get(8).took()).isGreaterThan(20 * Time.SECOND);
  }
}
