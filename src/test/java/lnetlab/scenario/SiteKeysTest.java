package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteKeysTest {
  private static final String SITE =
      """
      lnet: {lnet_retry_count: 5}
      nodes:
        client: {nids: [10.1.0.1@tcp1, 10.1.0.11@tcp1], count: 2, routes: [{net: tcp2, gateway: router, hops: 1}]}
        router: {nids: [10.2.0.101@tcp2, 10.1.0.101@tcp1], count: 2, forwarding: true, lnet: {lnet_retry_count: 1}}
        server: {nids: [10.2.0.1@tcp2, 10.2.0.2@tcp2], routes: [{net: tcp1, gateway: 10.2.0.101@tcp2, priority: 3}]}
        old: {nid: 10.1.0.50@tcp1}
      """;

  private static Scenario site(String more) {
    return Scenario.of(Document.parse("site.yaml", SITE + more));
  }

  @Test
  void aNetHasSettingsOfItsOwn() {
    Lab lab =
        Lab.of(SITE)
            .set(
                "driver={credits: 64, timeout: 9s}",
                "nodes.router.nets.tcp1={peer_credits: 32, timeout: 20s}");
    assertThat(lab.scenario().plans().get(2).interfaces(0))
        .map(InterfacePlan::tunables)
        .containsExactly(new Tunables(9, 64, 8), new Tunables(20, 64, 32));
    assertThatThrownBy(() -> lab.set("nodes.server.nets.tcp1.credits=4"))
        .hasMessageContaining("'server' has no NID on tcp1");
  }

  @Test
  void aGroupCountsEachNidUpAndGivesARouteForEachMember() {
    Scenario scenario = site("");
    assertThat(scenario.nodes().nids(1)).hasToString("[10.1.0.2@tcp1, 10.1.0.12@tcp1]");
    assertThat(scenario.plans().get(0).site().routes())
        .containsExactly(
            new SitePlan.Route(Net.parse("tcp2"), Nid.parse("10.1.0.101@tcp1"), 1, 0),
            new SitePlan.Route(Net.parse("tcp2"), Nid.parse("10.1.0.102@tcp1"), 1, 0));
    assertThat(scenario.plans().get(2).site().settings())
        .map(Parameter.Setting::value)
        .containsExactly(5, 1);
    assertThat(scenario.plans().get(5).site()).isNull();
  }

  @Test
  void aGroupRunsItsCommandOnEachMemberAtOneTime() {
    Scenario scenario =
        site("until: 9s\ncommands: [{id: show, at: 5s, node: router, run: lnetctl net show}]");
    assertThat(scenario.commands())
        .map(command -> command.id() + command.node())
        .containsExactly("show2", "show3");
    assertThat(scenario.namedTimes().timeOf(scenario.plans().get(3).commands().get(0).at()))
        .isEqualTo(5 * Time.SECOND);
  }

  @Test
  void anOperationMayNameBothItsNids() {
    StreamPlan plan =
        site("workload: [{op: put, from: client-0, source: 10.1.0.11@tcp1, to: 10.2.0.2@tcp2}]")
            .ops()
            .sources()
            .get(0)
            .plan();
    assertThat(plan.target() + " " + plan.addressing().source() + " " + plan.addressing().to())
        .isEqualTo("4 10.1.0.11@tcp1 10.2.0.2@tcp2");
  }

  @Test
  void chaosStrikesTheRoutersOnTheWay() {
    Scenario scenario =
        site("workload: [{op: get, from: client-0, to: server}]\nchaos: {max_faults: 300}");
    assertThat(scenario.faults())
        .map(FaultInfo::summary)
        .hasSize(300)
        .contains("power-off of router-0", "power-off of router-1", "link-down of 10.2.0.101@tcp2")
        .noneMatch(
            summary ->
                summary.contains("old")
                    || summary.contains("client-1")
                    || summary.startsWith("preempt"));
  }

  @Test
  void aTagRunsAsItselfAndOnlyOneThatIsTooNewHasAStandIn() {
    Scenario known = site("driver: 2.15.5\nuntil: 1s");
    assertThat(known.builds()).containsExactly(Build.of(Release.of("2.15.5")));
    assertThat(Sim.run(known).result().warnings()).isEmpty();
    assertThat(Sim.run(site("driver: 2.15.12\nuntil: 1s")).result().warnings())
        .singleElement()
        .asString()
        .contains("2.15.12");
    assertThatThrownBy(() -> Lab.of("driver: 2.15.5"))
        .hasMessageContaining("kfilnd, the driver of kfi, is not modelled at 2.15.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      ignoreLeadingAndTrailingWhitespace = true,
      textBlock =
          """
      "  x: {nids: [10.1.0.9@tcp1], routes: [{net: tcp1, gateway: router}]}" | nodes.x.routes.0.net: tcp1 is a local net
      "  x: {nids: [10.3.0.9@tcp3], routes: [{net: tcp1, gateway: router}]}" | nodes.x.routes.0.gateway: the gateway 10.2.0.101@tcp2 is on no net
      "  x: {nid: 10.1.0.9@tcp1, forwarding: true}"                          | nodes.x.forwarding: only a node with 'nids'
      "  x: {nid: 10.1.0.9@tcp1, nids: [10.1.0.8@tcp1]}"                     | nodes.x.nids: it cannot go with 'nid'
      "  x: {nids: [10.1.0.12@tcp1]}"                                        | nodes.x.nids: duplicate NID 10.1.0.12@tcp1; 'client-1'
      "  x: {nids: [10.1.0.9@tcp1], lnet: {lnet_retry_cuont: 1}}"            | nodes.x.lnet: unknown key 'lnet_retry_cuont'; did you mean 'lnet_retry_count'?
      workload: [{op: get, from: old, to: server}]                           | workload.0.to: 10.1.0.50@tcp1 and 10.2.0.1@tcp2 are on different networks
      workload: [{op: ping, from: old, to: client}]                          | workload.0.from: 'old' has 'nid'
      workload: [{op: ping, from: server, to: client, size: 1}]              | workload.0.size: a ping has no 'size'
      workload: [{op: get, from: server, to: client, source: 10.1.0.1@tcp1}] | workload.0.source: 10.1.0.1@tcp1 is not a NID of 'server'
      faults: [{kind: link-down, nid: 10.2.0.3@tcp2}]                        | faults.0.nid: unknown NID '10.2.0.3@tcp2'; did you mean
      faults: [{kind: partition, between: [server, 10.2.0.2@tcp2]}]          | faults.0.between: '10.2.0.2@tcp2' is on both sides
      faults: [{kind: delay, by: soon}]                                      | faults.0.by: 'soon' is not a duration
      commands: [{node: server, run: lnetctl dance}]                         | commands.0.run:
      """)
  void whatCannotWorkGivesOneErrorAtItsLine(String line, String error) {
    assertThatThrownBy(() -> site(line))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("site.yaml:7: " + error)
        .hasMessageNotContaining("\n");
  }
}
