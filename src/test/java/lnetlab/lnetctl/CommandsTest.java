package lnetlab.lnetctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.io.Json;
import lnetlab.lnd.Drivers;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class CommandsTest {
  private static final String NODES =
      """
      lnet: {lnet_transaction_timeout: 10}
      nodes:
        a: {nids: [10.0.0.1@tcp, 10.0.0.2@tcp, 1@kfi]}
        b: {nids: [10.0.0.3@tcp]}
        c: {nids: [2@kfi]}
      """;

  /** Runs the lines on {@code a}, 20 s apart. */
  private static List<Result.CommandRun> run(String... lines) {
    return Lab.of(
            NODES
                + "commands:\n"
                + IntStream.range(0, lines.length)
                    .mapToObj(i -> "  - {at: " + 20 * i + "s, node: a, run: '" + lines[i] + "'}\n")
                    .collect(Collectors.joining()))
        .result()
        .commands();
  }

  private static JsonNode output(Result.CommandRun command) {
    return Json.MAPPER.valueToTree(command.output());
  }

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
    assertThat(output(result.command("after")).at("/global/retry_count").asInt()).isEqualTo(2);
  }

  @Test
  void anInterfaceThatIsRemovedComesBackLast() {
    List<Result.CommandRun> runs =
        run(
            "lnetctl net del --net tcp --if eth0",
            "lctl list_nids",
            "lnetctl net add --net tcp --if eth0",
            "lctl list_nids all",
            "lnetctl net add --nid 10.0.0.1@tcp",
            "lnetctl net add --net tcp --if eth7",
            "lnetctl net show --net kfi",
            "lctl ping 10.0.0.3@tcp");
    assertThat(runs).map(Result.CommandRun::exit).containsExactly(0, 0, 0, 0, 234, 234, 0, 0);
    assertThat(runs.get(1).output()).isEqualTo("10.0.0.2@tcp\n1@kfi\n");
    assertThat(runs.get(3).output()).isEqualTo("0@lo\n10.0.0.2@tcp\n1@kfi\n10.0.0.1@tcp\n");
    assertThat(output(runs.get(4)).at("/add/0/errno").asInt()).isEqualTo(-17);
    assertThat(output(runs.get(6)).findValuesAsText("0")).containsExactly("cxi0");
    assertThat(runs.get(7).output()).isEqualTo("12345-0@lo\n12345-10.0.0.3@tcp\n");
  }

  @Test
  void aRuleCountsWhatItDropsUntilItIsDeleted() {
    List<Result.CommandRun> runs =
        run(
            "lnetctl fault drop add -s *@tcp -d *@tcp -m reply -r 1",
            "lnetctl ping 10.0.0.3@tcp 2@kfi",
            "lctl net_drop_list",
            "lctl net_delay_list",
            "lctl net_drop_del -s *@kfi -d *@kfi",
            "lctl net_drop_del -s *@tcp -d *@tcp",
            "lnetctl ping 10.0.0.3@tcp",
            "lnetctl stats reset",
            "lnetctl stats show");
    assertThat(runs).map(Result.CommandRun::exit).containsExactly(0, 255, 0, 0, 234, 0, 0, 0, 0);
    assertThat(output(runs.get(1)).at("/ping/0/primary nid").asText()).isEqualTo("2@kfi");
    assertThat(output(runs.get(1)).at("/manage/0/errno").asInt()).isEqualTo(-5);
    assertThat(output(runs.get(2)).at("/fault/0/fs_reply").asInt()).isPositive();
    assertThat(runs.get(3).output()).isNull();
    assertThat(output(runs.get(8)).at("/statistics/drop_count").asInt(-1)).isZero();
  }

  @Test
  void peersRoutesAndPoliciesAreAddedFilteredAndDeleted() {
    List<Result.CommandRun> runs =
        run(
            "lnetctl peer add --prim_nid 7@kfi --nid [8-9]@kfi",
            "lnetctl peer del --prim_nid 7@kfi --nid 8@kfi",
            "lnetctl route add --net o2ib --gateway 10.0.0.[3-4]@tcp --hop 2",
            "lnetctl peer show --nid 9@kfi",
            "lnetctl route del --net o2ib --gateway 10.0.0.4@tcp",
            "lnetctl route show --hop 2",
            "lnetctl route show --hop 1",
            "lnetctl route add --net o2ib --gateway 1@kfi9",
            "lnetctl udsp add --dst [7-9/2]@kfi --priority 3",
            "lnetctl peer show -v 4 --nid 7@kfi",
            "lnetctl udsp del --all",
            "lnetctl udsp show");
    assertThat(output(runs.get(3)).findValuesAsText("nid")).containsExactly("7@kfi", "9@kfi");
    assertThat(output(runs.get(5)).findValuesAsText("gateway")).containsExactly("10.0.0.3@tcp");
    assertThat(runs.get(6).output()).isNull();
    assertThat(output(runs.get(7)).at("/add/0/errno").asInt()).isEqualTo(-113);
    assertThat(output(runs.get(9)).findValuesAsText("nid priority")).containsExactly("3", "3");
    assertThat(runs.get(11).output()).isNull();
  }

  @Test
  void aTimeoutOfZeroFollowsLnetsParameters() {
    List<Result.CommandRun> runs =
        run(
            "lnetctl net set --net tcp --lnd-timeout 0",
            "lnetctl set transaction_timeout 31",
            "lnetctl net show -v --net tcp");
    assertThat(output(runs.get(2)).findValuesAsText("timeout")).containsExactly("10", "10");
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
}
