package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/** What is made up around the imported nodes, and what is warned of between them. */
class SiteTest {
  private static final String CLIENT = "options lnet networks=tcp routes=\"o2ib 10.0.0.9@tcp\"";
  private static final String ROUTER = "options lnet networks=tcp,o2ib forwarding=enabled";
  private static final String SERVER = "options lnet networks=o2ib routes=\"tcp 10.1.0.9@o2ib\"";

  private static Import site(String client, String router, String server) {
    return Imports.of("client", client, "10.0.0.1")
        .and("router", router, "10.0.0.9", "10.1.0.9")
        .and("server", server, "10.1.0.1")
        .on(Release.DEFAULT)
        .read();
  }

  @Test
  void aWholeSiteNeedsNoOtherNodeAndNoWarning() {
    Import site = site(CLIENT, ROUTER, SERVER);
    assertThat(site.nodes()).hasSize(3);
    assertThat(site.warnings()).isEmpty();
    assertThat(site.scenario()).contains("from: client, to: server");
    Imports.assertWorks(site.scenario());
  }

  @Test
  void aRouteWithNoWayBackIsWarnedOf() {
    assertThat(site(CLIENT, ROUTER, "options lnet networks=o2ib").warnings())
        .anyMatch(
            warning -> warning.contains("no way back: no working route leads from server to tcp"))
        .anyMatch(warning -> warning.contains("no imported node on o2ib has router as a gateway"));
  }

  @Test
  void aGatewayThatDoesNotForwardIsWarnedOf() {
    String host = "options lnet networks=tcp,o2ib";
    assertThat(site(CLIENT, host, SERVER).warnings())
        .anyMatch(
            warning ->
                warning.startsWith(
                    "client:1: client routes to o2ib through 10.0.0.9@tcp (router), which does not forward"));
    assertThat(Imports.of("client", CLIENT).and("router", host).read().warnings())
        .anyMatch(warning -> warning.contains("does not forward; if it is that gateway"));
  }

  @Test
  void aGatewayThatLeadsElsewhereIsWarnedOf() {
    assertThat(site(CLIENT, ROUTER.replace("o2ib", "o2ib1"), SERVER).warnings())
        .anyMatch(
            warning -> warning.contains("which is not on o2ib and has no route that gets there"));
  }

  @Test
  void timeoutsAndCreditsThatDisagreeAreWarnedOf() {
    Import site =
        site(
            CLIENT + " lnet_transaction_timeout=50",
            ROUTER,
            SERVER + "\noptions ko2iblnd peer_credits=32 timeout=10");
    assertThat(site.warnings())
        .satisfiesExactly(
            warning ->
                assertThat(warning)
                    .contains("lnet_transaction_timeout (50 on client; 150 on router, server)"),
            warning -> assertThat(warning).contains("timeout on o2ib (50 on router; 10 on server)"),
            warning ->
                assertThat(warning).contains("peer_credits on o2ib (8 on router; 32 on server)"));
  }

  @Test
  void gatewaysOnTwoSidesAreTakenToBeTheSameRouters() {
    Import site =
        Imports.of("client", CLIENT.replace(".9@", ".[7-9]@"), "10.0.0.1")
            .and("server", SERVER.replace(".9@", ".[8-9]@"), "10.1.0.1")
            .read();
    assertThat(site.nodes())
        .filteredOn(Import.Node::forwarding)
        .map(node -> node.nids().toString())
        .containsExactly(
            "[10.0.0.7@tcp, 198.18.1.1@o2ib]",
            "[10.0.0.8@tcp, 10.1.0.8@o2ib]",
            "[10.0.0.9@tcp, 10.1.0.9@o2ib]");
    Imports.assertWorks(site.scenario());
  }

  @Test
  void aRouterWithNoAddressesBecomesTheGatewayThatOthersName() {
    Import site = Imports.of("router", ROUTER).and("client", CLIENT).and("server", SERVER).read();
    assertThat(site.nodes()).hasSize(3);
    assertThat(site.nodes().get(0).nids()).containsExactly("10.0.0.9@tcp", "10.1.0.9@o2ib");
    assertThat(site.scenario())
        .contains("# Made up: 10.0.0.9@tcp for tcp, since another node has that gateway.");
  }

  @Test
  void aRouterThatNobodyUsesIsStillPinged() {
    Imports.assertWorks(
        Imports.of(
                "n",
                "options lnet networks=o2ib(ib0,ib1),gni forwarding=enabled routes=\"o2ib1 10.0.0.9@o2ib\"")
            .read()
            .scenario());
  }

  @Test
  void twoNodesCannotShareANid() {
    assertThatThrownBy(
            () -> Imports.of("a", CLIENT, "10.0.0.1").and("b", CLIENT, "10.0.0.1").read())
        .hasMessageContaining("a and b both have the NID 10.0.0.1@tcp");
  }

  @Test
  void aMistypedGatewayStaysDeadAndIsWarnedOfFirst() {
    Import site =
        site(CLIENT.replace("10.0.0.9", "10.0.9.9") + " lnet_retry_cont=3", ROUTER, SERVER);
    assertThat(site.nodes()).hasSize(3);
    assertThat(site.warnings().get(0))
        .startsWith(
            "client:1: client has the gateway 10.0.9.9@tcp, which is none of the imported routers")
        .endsWith("they are 10.0.0.9@tcp");
    Result result = Lab.of(site.scenario()).result();
    assertThat(result.totals().succeeded()).isZero();
    assertThat(result.totals().operations()).isPositive();
  }

  @Test
  void differentPortsAreWarnedOfAndUsualSettingsAreNot() {
    assertThat(site(CLIENT + " accept_port=7988", ROUTER, SERVER).warnings())
        .singleElement()
        .asString()
        .startsWith(
            "client:1: nodes disagree on accept_port on tcp (7988 on client; 988 on router)");
    assertThat(
            site(
                    CLIENT + "\noptions ksocklnd peer_timeout=0",
                    ROUTER + "\noptions ksocklnd credits=2048 peer_credits=16",
                    SERVER + "\noptions ko2iblnd peer_timeout=0")
                .warnings())
        .isEmpty();
  }

  @Test
  void backupsOfASiteMakeNoOtherPeers() {
    String backup =
        "net:\n- net type: tcp\n  local NI(s):\n  - interfaces: {0: eth0}\npeer:\n- primary nid: %s\n";
    Import site =
        Imports.of("a", backup.formatted("10.0.0.2@tcp"))
            .and("b", backup.formatted("10.0.0.1@tcp"))
            .read();
    assertThat(site.nodes())
        .flatMap(Import.Node::nids)
        .containsExactly("10.0.0.1@tcp", "10.0.0.2@tcp");
    Imports.assertWorks(site.scenario());
  }
}
