package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;
import lnetlab.host.NodePlan;
import lnetlab.io.BadInput;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Settings;
import lnetlab.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, {@code ~} stands for the end of a line. */
class ReadersTest {
  private static Imports file(String text, String addresses) {
    return Imports.of(
        "n", text.replace('~', '\n'), addresses == null ? new String[0] : addresses.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          options lnet networks=tcp0(eth0),o2ib1(ib0,ib1)|10.0.0.1 10.1.0.1 10.1.0.2|10.0.0.1@tcp 10.1.0.1@o2ib1 10.1.0.2@o2ib1
          options lnet networks="o2ib(ib0[0,1], ib1[2]) , tcp(eth0)[0-1],lo"|eth0=10.0.0.1 10.1.0.1 10.1.0.2|10.1.0.1@o2ib 10.1.0.2@o2ib 10.0.0.1@tcp
          options lnet networks=o2ib(ib0),o2ib1(ib0),tcp(ib0:1)|10.1.0.1 10.2.0.1|10.1.0.1@o2ib 10.1.0.1@o2ib1 10.2.0.1@tcp
          options lnet 'networks="tcp(eth0),kfi(cxi0),gni"' # two rails|17 10.0.0.1/24|10.0.0.1@tcp 17@kfi 1@gni
          options lnet networks=o2ib~options lnet networks=tcp1|10.0.0.1|10.0.0.1@tcp1
          options lnet networks=tcp,o2ib routes="o2ib1 10.1.0.9@o2ib"|10.1.0.1 10.0.0.1|10.0.0.1@tcp 10.1.0.1@o2ib
          options ksocklnd credits=512|10.0.0.1|10.0.0.1@tcp
          options lnet 'ip2nets="tcp(eth0) 10.0.0.[2,4]; tcp(eth1) 10.0.0.*; o2ib 10.[1-3].0.[2-8/2]"'|10.2.0.6 10.0.0.3|10.0.0.3@tcp 10.2.0.6@o2ib
          options lnet ip2nets="o2ib(ib0,ib1) 10.1.*.* # rails; \\~tcp 10.9.0.1 10.0.0.1"|10.0.0.1 10.1.0.1 10.1.1.1|10.1.0.1@o2ib 10.1.1.1@o2ib 10.0.0.1@tcp
          options lnet ip2nets="o2ib(ib0) 10.0.0.*"|eth0=10.0.0.1 ib0=10.1.0.1|10.1.0.1@o2ib
          options lnet ip2nets="o2ib(ib0) 10.[4-5].*.*; tcp 10.9.0.*"||10.4.0.1@o2ib
          options lnet ip2nets="gni 10.128.*.*; o2ib(ib0) 10.149.*.*"||10.149.0.1@o2ib
          ip2nets: # by address~- net-spec: tcp1~  ip-range:~    0: *.*.0.1~- net-spec: o2ib~  interfaces: {0: ib0}~  ip-range: {0: 10.4.0.0/14}|10.0.0.1 10.7.1.1|10.0.0.1@tcp1 10.7.1.1@o2ib
          net:~- net: o2ib1~  nid: 10.0.0.1@o2ib1~  interfaces: {0: ib0}||10.0.0.1@o2ib1
          net:~- net type: tcp~  local NI(s):~  - interfaces:~      0: eth0[0]~      1: eth1|10.0.0.1 10.0.0.2|10.0.0.1@tcp 10.0.0.2@tcp
          net: [{net type: kfi, local NI(s): [nid: 0x10@kfi]}]~---~net: [{net type: tcp, local NI(s): [nid: 10.0.0.1]}]~...||16@kfi 10.0.0.1@tcp
          [root@n ]# cat lustre.conf~options lnet networks=tcp(eth0)~$ lnetctl net show~net: [{net type: tcp, nid: 10.0.0.1@tcp, interfaces: {0: eth0}}]||10.0.0.1@tcp
          """)
  void aNodeGetsItsNids(String text, String addresses, String nids) {
    assertThat(String.join(" ", file(text, addresses).first().nids())).isEqualTo(nids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          options lnet routes="o2ib[1-3/2] 2 10.0.0.[8,9]@tcp:4"|o2ib1 10.0.0.8@tcp 2 4,o2ib1 10.0.0.9@tcp 2 4,o2ib3 10.0.0.8@tcp 2 4,o2ib3 10.0.0.9@tcp 2 4
          options lnet routes="[o2ib,kfi] 10.0.0.8"|o2ib 10.0.0.8@tcp -1 0,kfi 10.0.0.8@tcp -1 0
          options lnet routes="o2ib 10.0.0.8@tcp:0 10.0.0.9@tcp:1"|o2ib 10.0.0.8@tcp -1 1,o2ib 10.0.0.9@tcp -1 1
          options lnet networks=tcp routes="tcp 10.1.0.8@o2ib; o2ib 10.0.0.8@tcp; o2ib 3 10.0.0.8@tcp; kfi 10.1.0.8@o2ib; o2ib 5@gni"|o2ib 10.0.0.8@tcp -1 0
          route:~- net: o2ib0~  gateway: 10.0.0.[8-9]@tcp0~  hop: 4294967295~  priority: -1|o2ib 10.0.0.8@tcp -1 0,o2ib 10.0.0.9@tcp -1 0
          route:~- net: o2ib~  gateway: [8-9]@kfi~route:~  net: tcp~  gateway: 8@kfi~  hop: 2|o2ib 8@kfi -1 0,o2ib 9@kfi -1 0,tcp 8@kfi 2 0
          tcp6: { gateway: 10.3.3.6@tcp, hop: 2, priority: 5 }~tcp7: { gateway: 10.3.3.[6-7]@tcp, hop: 8 }|tcp6 10.3.3.6@tcp 2 5,tcp7 10.3.3.6@tcp 8 0,tcp7 10.3.3.7@tcp 8 0
          """)
  void aNodeGetsTheRoutesThatLnetWouldAdd(String text, String routes) {
    Import site = file(text, null).read();
    assertThat(site.nodes().get(0).routes())
        .map(
            route ->
                route.net() + " " + route.gateway() + " " + route.hops() + " " + route.priority())
        .containsExactly(routes.split(",", -1));
    Imports.assertWorks(site.scenario());
  }

  @Test
  void aNodeAmongItsOwnGatewaysForwardsUnlessItIsToldNotTo() {
    String shared =
        "options lnet networks=tcp,o2ib routes=\"o2ib 10.0.0.9@tcp; tcp 10.1.0.9@o2ib\"";
    assertThat(file(shared, "10.0.0.9 10.1.0.9").first().forwarding()).isTrue();
    assertThat(file(shared, "10.0.0.8 10.1.0.8").first().forwarding()).isFalse();
    assertThat(file(shared + " forwarding=disabled", "10.0.0.9 10.1.0.9").first().forwarding())
        .isFalse();
  }

  @Test
  void eachNetHasItsOwnSettingsAndLnetctlHasTheLastWord() {
    Imports node =
        file(
                "net: [{net type: o2ib, tunables: {peer_credits: 64, credits: 0}}]~global: {retry_count: 3, discovery: 0}",
                null)
            .and(
                "n",
                """
                options lnet networks=o2ib,tcp,kfi lnet_retry_count=1 lnet-transaction-timeout=0x29
                options ko2iblnd peer_credits=32 credits=1024 retry_count=7 timeout=100
                options ko2iblnd-opa credits=2048
                options ksocklnd sock_timeout=0
                options kkfilnd kfi_timeout=60
                """);
    NodePlan plan = node.on(Release.V2_16_0).lab().scenario().plans().get(0);
    assertThat(plan.interfaces(0))
        .map(InterfacePlan::tunables)
        .map(own -> List.of(own.timeoutSeconds(), own.credits(), own.peerCredits()))
        .containsExactly(List.of(100, 1024, 64), List.of(10, 256, 8), List.of(60, 512, 16));
    assertThat(
            Settings.atBoot(Release.V2_16_0, plan.site())
                .isOn(Parameter.LNET_PEER_DISCOVERY_DISABLED))
        .isTrue();
    assertThat(node.read().ignored()).singleElement().matches(entry -> entry.contains("Omni-Path"));
    assertThat(node.on(Release.V2_17_0).read().scenario())
        .contains("retry_count: 7")
        .contains("lnetctl net set --net tcp --lnd-timeout 0");
  }

  @Test
  void configuredPeersAndPoliciesBecomeCommands() {
    String scenario =
        Imports.of(
                "n",
                """
                net: [{net type: tcp, nid: 10.0.0.1@tcp}]
                peer:
                - {primary nid: 10.0.0.2@tcp, peer ni: [nid: "10.0.1.[2-3]@tcp"]}
                - {primary nid: 10.0.0.3@tcp, Multi-Rail: False}
                - {primary nid: 10.0.0.4@tcp, peer ni: [{nid: 10.0.0.4@tcp, state: NA}]}
                udsp:
                - {idx: 1, src: tcp, dst: NA, rte: NA, action: {priority: 3}}
                - idx: 0
                  src: 10.0.0.1@tcp
                  dst: *@tcp
                """)
            .read()
            .scenario();
    assertThat(scenario)
        .containsSubsequence(
            "--prim_nid 10.0.0.2@tcp --nid 10.0.1.2@tcp,10.0.1.3@tcp",
            "--prim_nid 10.0.0.3@tcp --non_mr",
            "udsp add --src 10.0.0.1@tcp --dst ",
            "udsp add --src tcp --priority 3")
        .doesNotContain("--prim_nid 10.0.0.4@tcp");
    Imports.assertWorks(scenario);
  }

  @Test
  void aFileAsItIsSavedOrPastedGivesTheSameScenario() {
    List<UnaryOperator<String>> ways =
        List.of(
            text -> "\uFEFF" + text.replace("\n", " \r\n"),
            text -> "```\n" + text.replace(' ', '\u00A0') + "```\n",
            text -> text.indent(4),
            text -> text.replaceAll("(?m)^(.+)$", "\u001b[32m$1\u001b[0m"),
            text -> text.replaceAll("(?m)^", "> "),
            text -> text.replaceAll("\"([^\"]*)\"", "\u201C$1\u201D"));
    for (String clean :
        List.of(
            "# ours\noptions lnet networks=tcp(eth0) \\\n routes=\"o2ib 10.0.0.9@tcp\"\n",
            "net:\n- net type: \"tcp\"\nroute:\n- net: o2ib\n  gateway: 10.0.0.9@tcp\n")) {
      String scenario = Imports.of("n", clean).read().scenario();
      ways.forEach(
          way ->
              assertThat(Imports.of("n", way.apply(clean)).read().scenario()).isEqualTo(scenario));
      assertThat(new Imports().and("n", clean.getBytes(StandardCharsets.UTF_16)).read().scenario())
          .isEqualTo(scenario);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ~# nothing|n:1: there is no LNet configuration here
          ~hello there|n:2: this is neither lnetctl's YAML
          ~options lnet networks=ib0|n:2: 'ib0' is not a net
          options lnet networks=tcp(eth0|n:1: 'tcp(eth0' is not a network
          options lnet networks = tcp|n:1: an option is written NAME=VALUE
          options lnet networks=tcp~options lnet ip2nets="tcp *.*.*.*"|n:2: LNet does not start with both
          options lnet ip2nets="tcp 10.9.9.*"|n:1: no rule of ip2nets matches 10.0.0.1
          options lnet ip2nets="tcp 10.0.*"|n:1: '10.0.*' is not a range of IP addresses
          options lnet routes="o2ib 10.0.0.9@tcp;~ tcp1 10.0.0.9@tcp"|n:1: a quote is not closed
          options lnet routes="o2ib 2"|n:1: the route 'o2ib 2' has no gateway
          options lnet routes="o2ib 256 10.0.0.9@tcp"|n:1: the hop count is 256
          options lnet routes="o2ib 10.0.0.[9-1]@tcp"|n:1: the range 9-1
          options lnet routes="o2ib 10.0.0.[250-260]@tcp"|n:1: '10.0.0.256@tcp' is out of range
          options lnet forwarding=yes|n:1: forwarding is 'yes'
          options lnet lnet_retry_count=two|n:1: lnet_retry_count is 'two'
          route:~- net: o2ib|n:2: this entry of 'route' has no 'gateway'
          route:~- net: o2ib~  gateway: rtr1@tcp|n:3: 'rtr1@tcp' is not a NID
          route:~- net: o2ib~  gateway: 1@kfi~  gateway: 2@kfi|n:4: 'gateway' is already on line 3
          net:~- net type: tcp~ nid: 1|n:3: bad YAML
          global:~  transaction_timeout: 0|n:2: transaction_timeout is 0
          route: &a [*a]|n:1: lnetctl does not take
          options lnet routes="o2ib [1-1000000000]@kfi"|n:1: '[1-1000000000]@kfi' makes more than the limit of 10,000
          options lnet routes="o2ib [1-255].[0-255].[0-255].[0-255]@tcp"|makes more than the limit of 10,000
          options lnet routes="o2ib[1-9000] [1-9000]@kfi"|n:1: this passes the limit of 10,000 routes
          options lnet routes="o2ib [1-2000]@kfi"|n:1: the site passes the limit of 1,024 made-up gateways
          route:~- net: o2ib~  gateway: 10.[0-255].[0-255].[0-255]@tcp|n:3: '10.[0-255].[0-255].[0-255]@tcp' makes more
          peer:~- primary nid: 1@kfi~  peer ni:~  - nid: [1-1000000000]@kfi|n:4: '[1-1000000000]@kfi' makes more than the limit of 128
          """)
  void badInputIsRefusedWithItsLineAndCause(String text, String message) {
    assertThatThrownBy(() -> file(text, "10.0.0.1").read())
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFileBeyondALimitIsRefused() {
    assertThatThrownBy(() -> new Imports().and("n", new byte[ConfigFile.MOST_BYTES + 1]).read())
        .hasMessageContaining("limit of 16MiB");
    assertThatThrownBy(() -> Imports.of("n", "options lnet " + "a=1 \\\n".repeat(20_000)).read())
        .hasMessageContaining("n:1: the line is longer");
    assertThatThrownBy(() -> Imports.of("n", "net: " + "[".repeat(10_000)).read())
        .isInstanceOf(BadInput.class);
  }
}
