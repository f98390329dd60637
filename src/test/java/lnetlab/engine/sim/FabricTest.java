package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import lnetlab.app.workload.OpFact;
import lnetlab.net.PacketFact;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricTest {
  /** The hello is over by 1 s, so the GET shows the fabric alone. */
  private static Lab get(String more) {
    return Lab.of(
        """
        workload:
          - {id: warm, op: put, from: server, to: client, size: 1B}
          - {id: get, at: 1s, op: get, from: server, to: client, size: 1000000B}
        """
            + more);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      seed: 1                                                                                  | 1.000024s  | 0
      fabric: {latency: 1ms}                                                                   | 1.002004s  | 0
      fabric: {links: [{from: client, to: server, latency: 1ms}]}                              | 1.001014s  | 0
      fabric: {bandwidth: 1GB/s}                                                               | 1.00102411s | 0
      faults: [{kind: delay, op: get, packet: write, by: 1s}]                                  | 2.000024s  | 0
      faults: [{kind: delay, op: get, packet: get-request, stage: ack, arrive_at: 3s}]         | 3s         | 0
      faults: [{kind: delay, op: get, packet: write, stage: receive, by: 1ms}]                 | 1.001024s  | 0
      faults: [{kind: drop, op: get, packet: get-request}]                                     | 61.000281s | -113
      faults: [{kind: drop, op: get, packet: get-request, errno: 5, fail_at: 2s}]              | 2.000281s  | -5
      faults: [{kind: partition, between: [server, client], at: 0.5s}]                         | 61.000291s | -113
      faults: [{kind: partition, between: [client, server], one_way: true, at: 0.5s}]          | 61.000291s | -113
      faults: [{kind: partition, between: [server, client], at: 0.5s, until: 1.00005s}]        | 1.000124s  | 0
      faults: [{kind: power-off, node: client, at: 0.5s}]                                      | 61.000301s | -113
      faults: [{kind: pause, node: client, at: 0.5s, until: 5s}]                               | 5.000012s  | 0
      faults: [{kind: preempt, op: get, point: allocate, by: 1s}]                              | 2.000024s  | 0
      faults: [{kind: receive-error, op: get, at: {op: get, event: posted}}]                   | 1.000022s  | -5
      """)
  void aGetEndsWhenTheFabricSays(String setting, String time, int status) {
    Lab.Run run = get(setting).run();
    assertThat(run.timesOf(OpFact.OpEnded.class)).endsWith(time);
    assertThat(run.result().operation("get").status()).isEqualTo(status);
    assertThat(run.result().warnings()).isEmpty();
  }

  @Test
  void aOneWayCutLetsThePacketThroughAndStopsItsAcknowledgement() {
    assertThat(
            Lab.of(
                    """
        workload:
          - {id: warm, op: put, from: server, to: client, size: 1B}
          - {id: put, at: 2s, op: put, from: server, to: client, size: 1B}
        faults: [{kind: partition, between: [client, server], one_way: true, at: 1s}]
        """)
                .run()
                .ends())
        .endsWith("put=-113/right");
  }

  @Test
  void transfersQueueOnTheReceiversLink() {
    Lab.Run run =
        Lab.of(
                """
        nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi, count: 4}}
        fabric: {bandwidth: 1GB/s}
        workload: [{op: get, from: server, to: client, size: 1000000B}]
        """)
            .run();
    assertThat(run.timesOf(OpFact.OpEnded.class))
        .extracting(time -> time.substring(0, 3))
        .containsExactly("1.0", "2.0", "3.0", "4.0");
  }

  @Test
  void aResponseThatMatchesNothingFailsAfter500Microseconds() {
    Lab.Run run =
        get("faults: [{kind: receive-error, op: get, at: {op: get, event: posted}}]").run();
    assertThat(run.facts(PacketFact.PacketAbandoned.class))
        .extracting(PacketFact.PacketAbandoned::status)
        .containsExactly(-121);
    assertThat(run.timesOf(PacketFact.PacketAbandoned.class)).containsExactly("1.000512s");
  }

  @Test
  void aPausedHostsNicStillTakesData() {
    Lab.Run run =
        get("faults: [{kind: pause, node: server, at: {op: get, event: posted}, until: 9s}]").run();
    assertThat(run.timesOf(OpFact.DataLanded.class)).endsWith("1.000022s");
    assertThat(run.timesOf(OpFact.OpEnded.class)).endsWith("9s");
  }

  @Test
  void faultsSelectByNumberAndByChanceAndDoNotDisturbEachOther() {
    String load = "workload: [{id: get, op: get, from: server, to: client, count: 200}]\nfaults:\n";
    Function<String, List<Integer>> struck =
        faults ->
            Lab.of(load + faults).run().facts(PacketFact.PacketStruck.class).stream()
                .filter(fact -> fact.packet().toString().equals("write"))
                .map(fact -> fact.op().ordinal())
                .toList();
    assertThat(struck.apply("- {kind: delay, packet: write, by: 1us, nth: 7}")).containsExactly(7);
    assertThat(struck.apply("- {kind: delay, packet: write, by: 1us, count: 2}"))
        .containsExactly(1, 2);
    String chance = "- {kind: delay, packet: write, by: 1us, probability: 0.25}";
    assertThat(struck.apply(chance))
        .hasSizeBetween(30, 70)
        .isEqualTo(
            struck.apply(
                "- {kind: delay, packet: get-request, by: 1us, probability: 0.5}\n" + chance));
  }

  @Test
  void aFaultThatNeverFiresAndATriggerThatNeverComesAreWarnings() {
    Result result =
        get("""
        faults:
          - {kind: drop, packet: read}
          - {kind: delay, op: warm, packet: immediate, arrive_at: {op: get, event: timed-out}}
        """)
            .result();
    assertThat(result.isSafe()).isTrue();
    assertThat(result.warnings())
        .containsExactly(
            "test.yaml:6: the drop of the read never fired",
            "test.yaml:7: the trigger of the delay of the immediate of warm never came, so it ended when nothing else was left");
  }

  @Test
  void aWorkloadCarriesOnAfterItsInitiatorBoots() {
    Lab.Run run =
        Lab.of(
                """
        workload: [{op: get, from: server, to: client, count: 4, every: 10s}]
        faults: [{kind: power-off, node: server, at: 5s, until: 33s}]
        """)
            .run();
    assertThat(run.timesOf(OpFact.OpStarted.class)).containsExactly("0s", "33s", "43s", "53s");
  }
}
