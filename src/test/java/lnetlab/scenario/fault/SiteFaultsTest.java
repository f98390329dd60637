package lnetlab.scenario.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.host.RunFact;
import lnetlab.io.Brackets;
import lnetlab.kernel.HostFact;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.rpc.FileFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.testing.Lab;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What whole sites have: node lists, switches, degraded links, reboots and load that lasts. */
class SiteFaultsTest {
  private static final String SITE =
      """
      driver: 2.17.0
      fabric: {bandwidth: 100Gbps}
      nodes:
        cn[01-04]: {nids: ['10.1.[0-1].[1-2]@o2ib1'], routes: [{net: o2ib2, gateway: rtr, hops: 1}]}
        rtr[1-2]: {nids: [10.1.255.1@o2ib1, '10.2.255.[1,5]@o2ib2'], forwarding: true}
        oss[1-2]: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: '10.2.255.[1,5]@o2ib2', hops: 1}]}
      switches: {leaf: ['10.2.0.[1-2]@o2ib2']}
      """;
  private static final String PAIR =
      """
      nodes: {a: {nids: [10.0.0.1@tcp]}, b: {nids: [10.0.0.2@tcp]}, c: {nids: [10.0.0.3@tcp]}}
      fabric: {bandwidth: 100Gbps}
      """;
  private static final String STEADY =
      "workload: [{op: write, from: cn, to: oss, at: 5s, every: 1s, for: 400s, stagger: 1s}]\n";

  private static List<String> named(String list) {
    NodeTable nodes = Lab.of(SITE).scenario().nodes();
    return IntStream.of(nodes.named(list).members(nodes.size())).mapToObj(nodes::name).toList();
  }

  /** Each fact of this type, as its node and its time in seconds. */
  private static List<String> times(Class<? extends Fact> type, String text) {
    Scenario scenario = Lab.of(text).scenario();
    List<String> seen = new ArrayList<>();
    Sim.replay(
        scenario,
        Time.NEVER,
        (time, node, fact) -> {
          if (type.isInstance(fact) && time > 0) {
            seen.add(scenario.nodes().name(node) + " " + Time.seconds(time));
          }
        });
    return seen;
  }

  @Test
  void nodesOfAListKeepTheirNamesAndTakeTheirAddressesInOrder() {
    NodeTable nodes = Lab.of(SITE).scenario().nodes();
    assertThat(nodes.name(2) + " " + nodes.nids(2)).isEqualTo("cn03 [10.1.1.1@o2ib1]");
    assertThat(nodes.nids(5)).hasToString("[10.1.255.2@o2ib1, 10.2.255.5@o2ib2]");
    assertThat(named("cn!cn[02-03],oss2")).containsExactly("cn01", "cn04", "oss2");
    assertThat(named("cn[01-03]&cn[03-04]")).containsExactly("cn03");
    assertThat(
            Lab.of(SITE)
                .set("nodes.rtr[1-2].lnet.peer_timeout=7")
                .scenario()
                .plans()
                .get(5)
                .site()
                .settings())
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "faults: [{kind: pause, node: 'cn[03-05]'}]|unknown node 'cn05'",
        "faults: [{kind: pause, node: cn[03-04]}]|put a list like 'cn[1-4]' in quotes",
        "faults: [{kind: pause, node: 'cn[1-99999999]'}]|more than the limit",
        "faults: [{kind: link-down, switch: laef}]|unknown switch 'laef'",
        "faults: [{kind: degrade, loss: 0.1}]|'nid' is missing",
        "faults: [{kind: reboot, node: rtr, before: [lnetctl ping 10.2.0.1@o2ib2]}]|waits for an answer",
        "files: {failover_pairs: [oss, rtr1]}|'rtr1' is left with no partner",
        "workload: [{op: get, from: cn, to: oss, for: 1s, count: 2}]|it cannot go with 'count'"
      })
  void badKeysAreRefused(String line, String message) {
    assertThatThrownBy(() -> Lab.of(SITE + line).scenario()).hasMessageContaining(message);
  }

  @Test
  void aListOfNidsMustFitItsNodes() {
    assertThatThrownBy(() -> Lab.of(SITE.replace("[0-1].[1-2]", "0.[1-3]")).scenario())
        .hasMessageContaining("has 3 NIDs for 4 nodes");
  }

  @Property(tries = 200, seed = "28")
  void aFoldedListExpandsToItsWords(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> words =
        Stream.generate(
                () ->
                    List.of("cn%d%d", "cn0%d%d", "r%dn%d", "10.0.%d.%d@o2ib1")
                        .get(random.nextInt(4))
                        .formatted(random.nextInt(3), random.nextInt(12)))
            .limit(80)
            .distinct()
            .toList();
    for (List<String> list : List.of(words, words.stream().sorted().toList())) {
      assertThat(Brackets.select(Brackets.fold(list), 100, List::of)).isEqualTo(list);
    }
  }

  @Test
  void aSwitchTakesAllItsLinksDown() {
    String text = SITE + STEADY + "faults: [{kind: link-down, switch: leaf, at: 60s, until: 70s}]";
    assertThat(times(LnetFact.LinkChanged.class, text))
        .containsExactly("oss1 60", "oss2 60", "oss1 70", "oss2 70");
    assertThat(Lab.of(text).result().impact()).isEqualTo(Impact.DELAYED);
  }

  @Test
  void aLinkStaysDownUntilTheLastOfItsFaultsEnds() {
    assertThat(
            times(
                LnetFact.LinkChanged.class,
                SITE
                    + "faults: [{kind: link-down, switch: leaf, at: 60s, until: 70s}, {kind: link-down, nid: 10.2.0.1@o2ib2, at: 65s, until: 80s}]"))
        .containsExactly("oss1 60", "oss2 60", "oss2 70", "oss1 80");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a, to: b", "b, to: a"})
  void aSlowLinkIsSlowBothWaysAndHoldsNobodyElseUp(String ends) {
    Result result =
        Lab.of(
                PAIR
                    + """
        workload:
          - {id: slow, op: put, ack: true, from: %s, at: 1s}
          - {id: other, op: put, ack: true, from: c, to: b, at: 1.1s}
        faults: [{kind: degrade, nid: 10.0.0.1@tcp, bandwidth: 1MB/s}]
        """
                        .formatted(ends))
            .result();
    assertThat(result.operation("slow").seconds().doubleValue()).isBetween(1.04, 1.06);
    assertThat(result.operation("other").seconds().doubleValue()).isLessThan(0.01);
  }

  @Test
  void aSlowSenderSharesItsLinkAmongItsPeers() {
    Result result =
        Lab.of(
                PAIR
                    + "workload: [{op: put, ack: true, from: a, to: [b, c], at: 1s}]\nfaults: [{kind: degrade, nid: 10.0.0.1@tcp, bandwidth: 1MB/s}]")
            .result();
    assertThat(result.latency().max().doubleValue()).isBetween(2.09, 2.2);
  }

  @Test
  void aLossyLinkCostsRetransmissionsAndNoData() {
    Result result =
        Lab.of(
                PAIR
                    + "workload: [{op: put, ack: true, from: a, to: b, count: 100}]\nfaults: [{kind: degrade, nid: 10.0.0.1@tcp, loss: 0.05, latency: 1ms}]")
            .result();
    assertThat(result.totals().succeeded()).isEqualTo(100);
    assertThat(result.latency().p50().doubleValue()).isBetween(0.002, 0.003);
    assertThat(result.latency().max().doubleValue()).isGreaterThan(0.2);
  }

  @Test
  void aRollingRebootKeepsItsTimetableAndUpgrades() {
    String text =
        SITE
            + "faults: [{kind: reboot, node: 'cn[01-03]', batch: 2, at: 60s, before: [lnetctl set retry_count 1], drain: 70s, takes: 180s, gap: 120s, driver: 2.15.8}]";
    assertThat(times(HostFact.Prepared.class, text))
        .containsExactly("cn01 60", "cn02 60", "cn03 430");
    assertThat(times(HostFact.ShuttingDown.class, text))
        .containsExactly("cn01 130", "cn02 130", "cn03 500");
    assertThat(times(RunFact.Booted.class, text))
        .containsExactly("cn01 310", "cn02 310", "cn03 680");
    assertThat(Lab.of(text).scenario().builds()).hasSize(2);
    assertThat(times(RunFact.Booted.class, text.replace("at: 60s", "at: 60s, until: 130.5s")))
        .containsExactly("cn01 130.5", "cn02 130.5");
  }

  @Test
  void aClientThatRebootsCleanlyIsNotEvictedAndLosesNothing() {
    String text =
        SITE
            + "workload: [{op: write, mode: buffered, from: cn01, to: oss1, at: 5s}]\nfaults: [{kind: %s, node: cn01, at: 10s, %s: 400s}]";
    assertThat(Lab.of(text.formatted("power-off", "until")).result().evictions()).hasSize(1);
    assertThat(Lab.of(text.formatted("reboot", "takes")).result().evictions()).isEmpty();
    assertThat(times(FileFact.BlockStored.class, text.formatted("reboot", "takes"))).hasSize(1);
  }

  @Test
  void commandsAtBootRunAgainAfterAReboot() {
    assertThat(
            times(
                CommandFact.CommandStarted.class,
                SITE
                    + "commands: [{node: cn01, at_boot: true, run: lnetctl net show}]\nfaults: [{kind: reboot, node: cn01, at: 10s, takes: 5s}]"))
        .containsExactly("cn01 15");
  }

  @Test
  void aPartnerOfAPairTakesOver() {
    String text =
        SITE
            + "files: {failover_pairs: oss}\nworkload: [{op: write, from: cn, to: oss2, at: 20s}]\nfaults: [{kind: power-off, node: oss2, at: 10s}]";
    assertThat(Lab.of(text).result().totals().succeeded()).isEqualTo(4);
  }

  @Test
  void loadLastsForItsTimeAndFillsTheLink() {
    Result result =
        Lab.of(
                PAIR
                    + "workload: [{op: put, ack: true, from: a, to: b, at: 1s, for: 100ms, concurrency: 8}]")
            .result();
    assertThat(result.totals().succeeded())
        .as("100 ms of 12.5 GB/s in MiB")
        .isBetween(1_180L, 1_201L);
  }

  @Test
  void loadThatFailsAtOnceStillEnds() {
    Result result =
        Lab.of(
                "nodes: {a: {nids: [10.0.0.1@tcp]}, b: {nids: [10.0.0.2@tcp1]}}\nworkload: [{op: put, from: a, to: b, for: 1s}]")
            .result();
    assertThat(result.totals().failed()).isEqualTo(10);
  }

  @Test
  void anUnmodelledNetRunsOnTheGenericDriverWithAWarning() {
    Result result =
        Lab.of(
                SITE.replace("o2ib1", "efa")
                    + STEADY
                    + "faults: [{kind: power-off, node: rtr1, at: 60s, until: 200s}]")
            .result();
    assertThat(result.totals().succeeded()).isEqualTo(3_200);
    assertThat(result.violations()).isEmpty();
    assertThat(result.warnings()).singleElement().asString().contains("efa is not modelled");
  }

  @Test
  void aGatewayThatNobodyHasIsWarnedOf() {
    assertThat(
            Lab.of(SITE.replace("gateway: '10.2.255.[1,5]", "gateway: '10.2.255.[1,6]"))
                .scenario()
                .warnings())
        .singleElement()
        .asString()
        .contains("no node has the gateway 10.2.255.6@o2ib2");
  }
}
