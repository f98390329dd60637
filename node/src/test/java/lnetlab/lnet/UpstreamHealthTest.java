package lnetlab.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.host.Rack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What Lustre's {@code sanity-lnet.sh} asserts of health, resends and recovery, by its test
 * numbers.
 */
class UpstreamHealthTest {
  private static final String A1 = "10.0.1.1@tcp1";
  private static final String A2 = "10.0.2.1@tcp2";
  private static final String B1 = "10.0.1.2@tcp1";
  private static final String TWIN = "10.0.1.9@tcp1";
  private static final String NETS = "lnetctl net show -v 4";
  private static final String PEERS = "lnetctl peer show -v 4";

  /** Two nodes, with one interface each or with two. */
  private static Rack pair(int interfaces) {
    return interfaces == 1
        ? new Rack().node("a", A1).node("b", B1)
        : new Rack().node("a", A1, A2).node("b", B1, "10.0.2.2@tcp2");
  }

  private static Rack hastyPair(int interfaces) {
    return pair(interfaces).timeout(3).set(Parameter.LNET_TRANSACTION_TIMEOUT, 10);
  }

  private static Rack alone() {
    return new Rack().node("a", A1, A2);
  }

  private static void inject(Rack rack, double at, String error, int rate) {
    for (String net : List.of("tcp1", "tcp2")) {
      rack.at(
          at,
          "a",
          "lctl net_drop_add -s *@%s -d *@%s -m GET -r %d -e %s".formatted(net, net, rate, error));
    }
  }

  private static boolean lostHealth(Rack.Reply shown) {
    return shown.all("health value").stream()
        .anyMatch(value -> !List.of("0", "1000").contains(value));
  }

  @ParameterizedTest(name = "{0}: {2} with {1} interfaces")
  @CsvSource(
      textBlock =
          """
      204, 1, local_interrupt, ping,     0, true,  false
      204, 1, local_dropped,   ping,     0, true,  false
      204, 1, local_aborted,   ping,     0, true,  false
      204, 1, local_no_route,  ping,     0, true,  false
      204, 1, local_timeout,   ping,     0, true,  false
      204, 1, local_error,     ping,     0, true,  false
      205, 2, local_interrupt, ping,     2, true,  false
      205, 2, local_dropped,   ping,     2, true,  false
      205, 2, local_aborted,   ping,     2, true,  false
      205, 2, local_no_route,  ping,     2, true,  false
      205, 2, local_timeout,   ping,     2, true,  false
      205, 2, local_error,     ping,     0, true,  false
      206, 1, remote_dropped,  ping,     0, false, false
      206, 1, remote_error,    ping,     0, false, false
      206, 1, remote_timeout,  ping,     0, false, false
      207, 2, remote_dropped,  ping,     2, false, true
      207, 2, remote_error,    ping,     0, false, true
      207, 2, remote_timeout,  ping,     0, false, true
      209, 1, network_timeout, discover, 0, true,  false
      209, 2, network_timeout, discover, 0, true,  true
      """)
  void anInjectedErrorIsResentAndBlamedByItsKind(
      int test,
      int interfaces,
      String error,
      String command,
      int resends,
      boolean localFalls,
      boolean peerFalls) {
    Rack rack = hastyPair(interfaces);
    rack.at(1, "a", "lnetctl discover " + B1);
    inject(rack, 2, error, 1);
    Rack.Reply tried = rack.at(3, "a", "lnetctl " + command + " " + B1);
    Rack.Reply stats = rack.at(3.5, "a", "lnetctl stats show");
    Rack.Reply nets = rack.at(3.5, "a", NETS);
    Rack.Reply peers = rack.at(3.5, "a", PEERS);
    rack.at(3.6, "a", "lctl net_drop_del -a");
    assertThat(tried.succeeded()).isFalse();
    assertThat(stats.number("resend_count")).isEqualTo(resends);
    assertThat(stats.number("failed_resends")).isEqualTo(resends / 2);
    assertThat(stats.number("successful_resends")).isZero();
    assertThat(lostHealth(nets)).isEqualTo(localFalls);
    assertThat(lostHealth(peers)).isEqualTo(peerFalls);
  }

  @Test
  void test204BeforeTheLatestReleaseSparesAnOnlyInterface() {
    Rack rack = pair(1).release("2.16.0");
    inject(rack, 2, "local_timeout", 1);
    Rack.Reply ping = rack.at(3, "a", "lnetctl ping " + B1);
    Rack.Reply nets = rack.at(3.5, "a", NETS);
    assertThat(ping.succeeded()).isFalse();
    assertThat(lostHealth(nets)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "lnet_recovery_limit: 10, 1 2 3 3 4",
    "lnet_max_recovery_ping_interval: 4, 1 2 3 4 5"
  })
  void test210PingsALocalInterfaceLessAndLessOften(String setting, String counts) {
    Rack rack = alone().set(setting);
    inject(rack, 1, "local_error", 1);
    rack.at(2, "a", "lnetctl net set --health 0 --nid " + A1);
    List<Rack.Reply> shown =
        DoubleStream.of(0, 2, 6, 10, 14)
            .mapToObj(after -> rack.at(2.2 + after, "a", NETS))
            .toList();
    Rack.Reply queue = rack.at(30, "a", "lnetctl debug recovery -l");
    assertThat(shown.stream().map(each -> each.get(A1, "ping_count")))
        .containsExactly(counts.split(" ", -1));
    assertThat(queue.get("nid-0")).isEqualTo(A1);
  }

  @Test
  void test211GivesUpOnAPeerInterfaceAtTheLimitAndRecoversItWithoutOne() {
    Rack rack = alone().set(Parameter.LNET_RECOVERY_LIMIT, 10);
    rack.at(1, "a", "lnetctl discover " + A1);
    inject(rack, 2, "remote_error", 1);
    rack.at(2, "a", "lnetctl peer set --health 0 --nid " + A1);
    Rack.Reply entered = rack.at(3, "a", "lnetctl debug recovery -p");
    Rack.Reply left = rack.at(22, "a", "lnetctl debug recovery -p");
    Rack.Reply peers = rack.at(22, "a", PEERS);
    rack.at(23, "a", "lctl net_drop_del -a");
    rack.at(23, "a", "lnetctl set recovery_limit 0");
    rack.at(24, "a", "lnetctl peer set --health 500 --nid " + A1);
    Rack.Reply again = rack.at(24.5, "a", "lnetctl debug recovery -p");
    Rack.Reply recovered = rack.at(44, "a", "lnetctl debug recovery -p");
    assertThat(List.of(entered.get("nid-0"), again.get("nid-0"))).containsOnly(A1);
    assertThat(List.of(left.all("nid-0"), recovered.all("nid-0"))).containsOnly(List.of());
    assertThat(peers.number(A1, "ping_count")).isZero();
  }

  @Test
  void test211KeepsPingingAtTheLongestInterval() {
    Rack rack = alone().set(Parameter.LNET_MAX_RECOVERY_PING_INTERVAL, 4);
    rack.at(1, "a", "lnetctl discover " + A1);
    inject(rack, 2, "remote_error", 1);
    rack.at(2, "a", "lnetctl peer set --health 0 --nid " + A1);
    Rack.Reply first = rack.at(4, "a", PEERS);
    Rack.Reply fourth = rack.at(15, "a", PEERS);
    Rack.Reply queue = rack.at(30, "a", "lnetctl debug recovery -p");
    assertThat(List.of(first.number(A1, "ping_count"), fourth.number(A1, "ping_count")))
        .containsExactly(1, 4);
    assertThat(queue.get("nid-0")).isEqualTo(A1);
  }

  @Test
  void test214ShowsOnlyTheInterfaceWithNoLinkAsDown() {
    Rack rack = new Rack().node("a", A1, TWIN).linkDown(TWIN, 1);
    assertThat(rack.at(2, "a", "lnetctl net show").all("status"))
        .containsExactly("up", "up", "down");
  }

  @ParameterizedTest
  @CsvSource({
    "'', true, true",
    "--source 10.0.1.1@tcp1, true, false",
    "--source 10.0.2.1@tcp2, false, false"
  })
  void test215UsesBothNetsUnlessASourceIsGiven(
      String source, boolean firstUsed, boolean secondUsed) {
    Rack rack = alone();
    rack.at(1, "a", "lnetctl peer add --prim_nid " + A1 + " --nid " + A2);
    List<Rack.Reply> pings =
        IntStream.range(2, 27)
            .mapToObj(at -> rack.at(at, "a", "lnetctl ping " + source + " " + A1))
            .toList();
    Rack.Reply nets = rack.at(30, "a", NETS);
    assertThat(pings.stream().map(Rack.Reply::succeeded)).containsOnly(firstUsed);
    for (String count : List.of("send_count", "recv_count")) {
      assertThat(List.of(nets.number(A1, count) > 0, nets.number(A2, count) > 0))
          .containsExactly(firstUsed, secondUsed);
    }
  }

  @Test
  void test216SparesOurOwnNidAsAPeer() {
    Rack rack = alone();
    rack.at(1, "a", "lnetctl discover " + A1);
    inject(rack, 2, "network_timeout", 1);
    Rack.Reply ping = rack.at(3, "a", "lnetctl ping " + A1);
    Rack.Reply local = rack.at(3.5, "a", "lnetctl debug recovery -l");
    Rack.Reply remote = rack.at(3.5, "a", "lnetctl debug recovery -p");
    assertThat(ping.succeeded()).isFalse();
    assertThat(local.all("nid-0")).hasSize(1);
    assertThat(remote.all("nid-0")).isEmpty();
  }

  @Test
  void test218RecoversThroughTheOtherInterface() {
    Rack rack = new Rack().node("a", A1, TWIN);
    rack.at(1, "a", "lctl net_drop_add -s %s -d %s -r 1 -e local_error".formatted(A1, A1));
    Rack.Reply ping = rack.at(2, "a", "lnetctl ping --source " + A1 + " " + A1);
    Rack.Reply hurt = rack.at(2.5, "a", NETS);
    Rack.Reply healed = rack.at(7, "a", NETS);
    assertThat(ping.succeeded()).isFalse();
    assertThat(List.of(lostHealth(hurt), lostHealth(healed))).containsExactly(true, false);
  }

  @Test
  void test219MergesTwoEntriesOfOneNode() {
    Rack rack = alone();
    rack.at(1, "a", "lnetctl ping " + A1);
    rack.at(2, "a", "lnetctl ping " + A2);
    Rack.Reply before = rack.at(3, "a", "lnetctl peer show");
    rack.at(4, "a", "lnetctl discover " + A2);
    Rack.Reply after = rack.at(5, "a", "lnetctl peer show");
    assertThat(before.all("primary nid")).containsExactly(A1, A2);
    assertThat(after.all("primary nid")).containsExactly(A1);
    assertThat(after.all("nid")).containsExactly(A1, A2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local_interrupt",
        "local_dropped",
        "local_aborted",
        "local_no_route",
        "local_timeout",
        "remote_dropped"
      })
  void test233CountsOneSuccessfulResend(String error) {
    Rack rack = hastyPair(2);
    rack.at(1, "a", "lnetctl discover " + B1);
    inject(rack, 2, error, 2);
    Rack.Reply ping = rack.at(3, "a", "lnetctl ping --source " + A1 + " " + B1);
    Rack.Reply stats = rack.at(3.5, "a", "lnetctl stats show");
    assertThat(ping.succeeded()).isTrue();
    assertThat(List.of(stats.number("resend_count"), stats.number("successful_resends")))
        .containsOnly(1);
  }

  @Test
  void test234TurnsAnInterfaceDownAtNoHealthAndUpAtFull() {
    Rack rack = pair(1).set(Parameter.LNET_HEALTH_SENSITIVITY, 0);
    Rack.Reply fresh = rack.at(1, "a", NETS);
    rack.at(2, "a", "lnetctl net set --health 0 --nid " + A1);
    Rack.Reply none = rack.at(3, "a", NETS);
    rack.at(4, "a", "lnetctl net set --health 1000 --nid " + A1);
    Rack.Reply full = rack.at(5, "a", NETS);
    assertThat(Stream.of(fresh, none, full).map(each -> each.get(A1, "status")))
        .containsExactly("up", "down", "up");
  }

  @Test
  void test235TurnsAnInterfaceDownByAFailedRecoveryPingAndUpByRecovery() {
    Rack rack = alone();
    rack.at(1, "a", "lctl net_drop_add -s %s -d %s -r 1 -e local_timeout".formatted(A1, A1));
    rack.at(2, "a", "lnetctl net set --health 100 --nid " + A1);
    Rack.Reply failed = rack.at(10, "a", "lnetctl net show");
    rack.at(11, "a", "lctl net_drop_del -a");
    rack.at(11, "a", "lnetctl net set --health 900 --nid " + A1);
    Rack.Reply recovered = rack.at(71, "a", "lnetctl net show");
    assertThat(failed.all("status")).containsExactly("up", "down", "up");
    assertThat(recovered.all("status")).containsOnly("up");
  }

  @Test
  void test241ShowsTheDerivedTimeoutForOneOfZero() {
    Rack rack = pair(1);
    rack.at(1, "a", "lnetctl net set --net tcp1 --lnd-timeout 0");
    assertThat(rack.at(2, "a", NETS).number(A1, "timeout")).isEqualTo((150 - 1) / 3);
  }

  @ParameterizedTest(name = "test {0}")
  @CsvSource({"253, 1", "254, 2"})
  void onlyTheQueuedMessageIsDroppedAtItsDeadline(int test, int interfaces) {
    Rack rack = pair(interfaces).timeout(9).set(Parameter.LNET_RETRY_COUNT, 0);
    rack.at(1, "a", "lnetctl discover " + B1);
    rack.at(2, "a", "lctl net_delay_add -s *@tcp1 -d *@tcp1 -m GET -r 1 -l 11");
    List<Rack.Reply> pings =
        IntStream.rangeClosed(0, 8)
            .mapToObj(unused -> rack.at(3, "a", "lnetctl ping --source " + A1 + " " + B1))
            .toList();
    Rack.Reply nets = rack.at(20, "a", NETS);
    assertThat(pings.stream().filter(ping -> !ping.succeeded())).containsExactly(pings.get(8));
    assertThat(nets.of(A1).at("/dropped_stats/get").asInt()).isOne();
  }
}
