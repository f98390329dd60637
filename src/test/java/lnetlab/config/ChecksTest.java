package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import lnetlab.app.lnetctl.NidExpression;
import lnetlab.core.address.Nid;
import lnetlab.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code import} finds in one node's files, and what it takes from scripts and exports. */
class ChecksTest {
  private static final String NET =
      "net:\n- net type: tcp1\n  local NI(s):\n  - nid: %s\n    interfaces: {0: eth0}\n";
  private static final String EXPORT =
      NET.formatted("10.0.0.1@tcp1") + "global:\n  numa_range: 0\n  lnd_timeout: 16\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '%',
      value = {
        "options lnet lnet_transaction_timout=20|n:1: lnet has no option 'lnet_transaction_timout', so the kernel ignores it; did you mean lnet_transaction_timeout?",
        "options lnet peer_credits=32|it belongs to kkfilnd or ko2iblnd or ksocklnd",
        "options lnet networks=o2ib~options ko2ibInd credits=9|n:2: 'ko2ibInd' is no module",
        "global:~  transaction_timout: 20|n:2: 'transaction_timout' is no key of lnetctl",
        "options lnet networks=tcp~lctl set_param at_mim=9|did you mean at_min?",
        "options lnet networks=o2ib~options ko2iblnd timeout=300|n:2: on n, the driver's timeout on o2ib is 300 s, above",
        "options lnet networks=o2ib~options ko2iblnd peer_credits=32 credits=16|takes as 16, since credits is no more",
        "options lnet networks=o2ib~options ko2iblnd peer_credits_hiw=64|n:2: peer_credits_hiw is 64",
        "options lnet networks=o2ib~options ko2iblnd peer_credits=32 concurrent_sends=4|between 16 and 64",
        "options lnet router_ping_timeout=200 alive_router_check_interval=10|n:1: router_ping_timeout is 200 s",
        "options lnet ip2nets=\"tcp(eth0) 10.0.0.0/16\"|n:1: LNet does not start with this line",
        "options lnet ip2nets=\"tcp(eth0) 10.0.0.*; tcp0(eth0) 10.*.*.*\"|it adds eth0 to tcp twice",
        "options lnet lnet_health_sensitivity=0 lnet_retry_count=3|n:1: LNet does not start with this line",
        "net:~- net type: tcp~  local NI(s):~  - nid: 10.0.0.1@tcp~    health stats: {health value: 100}|n:5: 10.0.0.1@tcp had a health of 100",
        "lnetctl net add --net tcp --if eth0~lnetctl route add --net o2ib --gateway $GW|n:2: 'lnetctl route add --net o2ib --gateway $GW' needs a shell"
      })
  void aFlawIsFoundAtItsLine(String text, String warning) {
    assertThat(
            Imports.of("n", text.replace('~', '\n'), "10.0.0.1")
                .on(Release.DEFAULT)
                .read()
                .warnings())
        .anyMatch(each -> each.contains(warning));
  }

  @Test
  void aScriptIsReadAsTextAndWhatDependsOnAShellIsNamed() {
    Import site =
        Imports.of(
                "n",
                """
    #!/bin/sh
    set -e
    modprobe ksocklnd credits=1024 && modprobe lnet networks="tcp9(eth9)"
    /usr/sbin/lnetctl lnet configure || exit 1
    sudo lnetctl net add --net tcp3 \\
      --if eth0 --peer-credits 16 >/dev/null 2>&1  # the first rail
    if ip link show eth1; then
      lnetctl net add --net tcp3 --if eth1
    fi
    lnetctl import <<EOF
    route:
      - net: o2ib2
        gateway: 10.0.0.2@tcp3
    EOF
    lnetctl route add --net o2ib2 --gateway 10.0.0.[3-4]@tcp3; lnetctl set retry_count 1
    lnetctl route del --net o2ib2 --gateway 10.0.0.4@tcp3
    """,
                "10.0.0.1")
            .on(Release.DEFAULT)
            .read();
    assertThat(site.nodes().get(0).nids()).containsExactly("10.0.0.1@tcp3");
    assertThat(site.nodes().get(0).routes())
        .map(Import.Route::gateway)
        .containsExactly("10.0.0.2@tcp3", "10.0.0.3@tcp3");
    assertThat(site.warnings())
        .singleElement()
        .asString()
        .startsWith("n:8: ")
        .contains("needs a shell");
    assertThat(site.scenario())
        .contains("lnet_retry_count: 1", "credits: 1024", "peer_credits: 16");
    Imports.assertWorks(site.scenario());
  }

  @Test
  void anExportShowsItsReleaseAndAllItsNetsAndRoutes() {
    Import site =
        Imports.of("n", EXPORT)
            .and("n", "options lnet networks=tcp(eth1) routes=\"tcp9 10.9.0.1@tcp1\"")
            .read();
    assertThat(site.scenario()).contains("driver: 2.15.8");
    assertThat(site.warnings()).isEmpty();
    assertThat(site.nodes().get(0).nids()).containsExactly("10.0.0.1@tcp1");
    assertThat(site.nodes().get(0).routes()).isEmpty();
    assertThat(Imports.of("n", EXPORT).on(Release.DEFAULT).read().warnings())
        .singleElement()
        .asString()
        .contains("ran 2.15.8");
    assertThat(Imports.of("n", NET.formatted("10.0.0.1@tcp1")).read().warnings())
        .singleElement()
        .asString()
        .contains("2.17.0 is assumed");
  }

  @Test
  void nodesOnTwoReleasesKeepTheirOwn() {
    Import site =
        Imports.of("old", EXPORT)
            .and("new", EXPORT.replace(".1@", ".2@") + "  max_recovery_ping_interval: 900\n")
            .read();
    assertThat(site.scenario()).contains("driver: 2.15.8", "driver: 2.17.0");
    Imports.assertWorks(site.scenario());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.1@tcp1",
        "10.0.0.1@tcp7",
        "my_address@tcp1",
        "{{ ip }}@tcp1",
        "<IP>@tcp1",
        "${IP}@tcp1",
        "@tcp1"
      })
  void theUsersAddressWinsOverWhateverTheNidSays(String nid) {
    assertThat(Imports.of("n", NET.formatted(nid), "10.0.0.6").first().nids())
        .containsExactly("10.0.0.6@tcp1");
  }

  @Test
  void aRuleWithAnInterfaceOutOfRangeIsReadAsEachReleaseReadsIt() {
    Imports rule =
        Imports.of(
            "n",
            "ip2nets:\n- net-spec: o2ib1\n  interfaces: {0: ib0, 1: ib1}\n  ip-range: {0: 10.1.0.*}\n",
            "ib0=10.1.0.5",
            "ib1=10.2.0.5");
    assertThat(rule.on(Release.V2_15_8).first().nids()).containsExactly("10.1.0.5@o2ib1");
    assertThatThrownBy(rule.on(Release.V2_17_0)::read)
        .hasMessageContaining("leaves out the whole rule");
  }

  @Test
  void aPolicyMayNameARangeOfNets() {
    Import site =
        Imports.of(
                "n",
                NET.formatted("10.0.0.1@tcp1")
                    + "udsp:\n- src: tcp[1-2]\n  action: {priority: 1}\n- src: tcp*\n  action: {priority: 2}\n")
            .read();
    assertThat(site.scenario()).contains("--src tcp[1-2]", "--src tcp*");
    Imports.assertWorks(site.scenario());
    NidExpression nets = NidExpression.parse("tcp[1-2]");
    assertThat(
            Stream.of("tcp", "tcp2", "o2ib2")
                .map(net -> nets.matches(Nid.parse("10.0.0.1@" + net))))
        .containsExactly(false, true, false);
  }
}
