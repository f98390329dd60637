package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.io.Json;
import lnetlab.lnd.Drivers;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/** Commands among the faults and the workload of a run. */
class CommandLogTest {
  private static final String NODES =
      """
      lnet: {lnet_transaction_timeout: 10}
      nodes:
        a: {nids: [10.0.0.1@tcp, 10.0.0.2@tcp, 1@kfi]}
        b: {nids: [10.0.0.3@tcp]}
        c: {nids: [2@kfi]}
      """;

  @Test
  void commandsDoNotWaitForEachOtherAndANodeThatIsOffRunsNone() {
    Result result =
        Lab.of(
                NODES
                    + """
        faults:
          - {kind: power-off, node: a, at: 5s, until: 9s}
        commands:
          - {at: 1s, node: b, run: lctl net_drop_add -s *@tcp -d *@tcp -m GET -r 1}
          - {id: short, at: 2s, node: a, run: lnetctl ping --timeout 2 10.0.0.3@tcp}
          - {id: cut-off, at: 2s, node: a, run: lnetctl ping 10.0.0.3@tcp}
          - {id: set, at: 3s, node: a, run: lnetctl set retry_count 5}
          - {id: missed, at: 6s, node: a, run: lnetctl set retry_count 7}
          - {id: after, at: 10s, node: a, run: lnetctl global show}
        """)
            .result();
    assertThat(result.command("short").seconds()).isEqualByComparingTo("2");
    assertThat(result.command("short").exit()).isEqualTo(255);
    assertThat(result.command("set").at()).isEqualByComparingTo("3");
    assertThat(result.command("set").output()).isNull();
    assertThat(result.command("cut-off").exit()).isNull();
    assertThat(result.command("missed").exit()).isNull();
    assertThat(result.command("missed").at()).isEqualByComparingTo("6");
    assertThat(
            Json.MAPPER
                .valueToTree(result.command("after").output())
                .at("/global/retry_count")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void failLocStrikesAnOperationThatStartsInTheSameInstant() {
    String get =
        Lab.PAIR
            + "workload:\n  - {id: get, op: get, from: server, to: client, at: 1s}\ncommands:\n  - {at: 1s, node: server, run: lctl set_param fail_loc=%s}\n";
    assertThat(Lab.of(get.formatted("0")).result().operation("get").status()).isZero();
    assertThat(
            Lab.of(get.formatted("0x" + Integer.toHexString(Drivers.failPoints().get(0).code())))
                .result()
                .operation("get")
                .status())
        .isNotZero();
  }

  @Test
  void aNodesFileOutlivesItsRebootAndAScenarioCanGiveAnImportItsInput() {
    Result result =
        Lab.of(
                NODES
                    + """
        faults: [{kind: power-off, node: b, at: 5s, until: 9s}]
        commands:
          - at: 1s
            node: b
            run: lnetctl import /etc/lnet.conf
            input: |
              route:
                - {net: o2ib, gateway: 10.0.0.1@tcp, priority: 3}
          - {at: 2s, node: b, run: lnetctl export --backup saved}
          - {id: lost, at: 10s, node: b, run: lnetctl route show}
          - {at: 11s, node: b, run: lnetctl net del --net tcp}
          - {at: 12s, node: b, run: lnetctl import saved}
          - {id: back, at: 13s, node: b, run: lnetctl route show -v}
        """)
            .result();
    assertThat(result.command("lost").output()).isNull();
    assertThat(
            Json.MAPPER.valueToTree(result.command("back").output()).findValuesAsText("priority"))
        .containsExactly("3");
  }
}
