package lnetlab.app.lnetctl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.host.Rack;
import lnetlab.lnet.Parameter;
import org.junit.jupiter.api.Test;

class CommandsTest {

  /** Runs the lines on {@code a}, 20 s apart. */
  private static List<Rack.Reply> run(String... lines) {
    Rack rack =
        new Rack()
            .set(Parameter.LNET_TRANSACTION_TIMEOUT, 10)
            .node("a", "10.0.0.1@tcp", "10.0.0.2@tcp", "1@kfi")
            .node("b", "10.0.0.3@tcp")
            .node("c", "2@kfi");
    return IntStream.range(0, lines.length).mapToObj(i -> rack.at(20 * i, "a", lines[i])).toList();
  }

  @Test
  void anInterfaceThatIsRemovedComesBackLast() {
    List<Rack.Reply> runs =
        run(
            "lnetctl net del --net tcp --if eth0",
            "lctl list_nids",
            "lnetctl net add --net tcp --if eth0",
            "lctl list_nids all",
            "lnetctl net add --nid 10.0.0.1@tcp",
            "lnetctl net add --net tcp --if eth7",
            "lnetctl net show --net kfi",
            "lctl ping 10.0.0.3@tcp");
    assertThat(runs).map(Rack.Reply::exit).containsExactly(0, 0, 0, 0, 234, 234, 0, 0);
    assertThat(runs.get(1).printed()).isEqualTo("10.0.0.2@tcp\n1@kfi\n");
    assertThat(runs.get(3).printed()).isEqualTo("0@lo\n10.0.0.2@tcp\n1@kfi\n10.0.0.1@tcp\n");
    assertThat(runs.get(4).output().at("/add/0/errno").asInt()).isEqualTo(-17);
    assertThat(runs.get(6).output().findValuesAsText("0")).containsExactly("cxi0");
    assertThat(runs.get(7).printed()).isEqualTo("12345-0@lo\n10.0.0.3@tcp\n");
  }

  @Test
  void aRuleCountsWhatItDropsUntilItIsDeleted() {
    List<Rack.Reply> runs =
        run(
            "lnetctl fault drop add -s *@tcp -d *@tcp -m reply -r 1",
            "lnetctl ping 10.0.0.3@tcp 2@kfi",
            "lnetctl fault drop show",
            "lnetctl fault delay show",
            "lctl net_drop_del -s *@kfi -d *@kfi",
            "lctl net_drop_del -s *@tcp -d *@tcp",
            "lnetctl ping 10.0.0.3@tcp",
            "lnetctl stats reset",
            "lnetctl stats show");
    assertThat(runs).map(Rack.Reply::exit).containsExactly(0, 255, 0, 0, 234, 0, 0, 0, 0);
    assertThat(runs.get(1).output().at("/ping/0/primary nid").asText()).isEqualTo("2@kfi");
    assertThat(runs.get(1).output().at("/manage/0/errno").asInt()).isEqualTo(-5);
    assertThat(runs.get(2).output().at("/fault/0/fs_reply").asInt()).isPositive();
    assertThat(runs.get(3).printed()).isNull();
    assertThat(runs.get(8).output().at("/statistics/drop_count").asInt(-1)).isZero();
  }

  @Test
  void peersRoutesAndPoliciesAreAddedFilteredAndDeleted() {
    List<Rack.Reply> runs =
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
    assertThat(runs.get(3).output().findValuesAsText("nid")).containsExactly("7@kfi", "9@kfi");
    assertThat(runs.get(5).output().findValuesAsText("gateway")).containsExactly("10.0.0.3@tcp");
    assertThat(runs.get(6).printed()).isNull();
    assertThat(runs.get(7).output().at("/add/0/errno").asInt()).isEqualTo(-113);
    assertThat(runs.get(9).output().findValuesAsText("nid priority")).containsExactly("3", "3");
    assertThat(runs.get(11).printed()).isNull();
  }

  @Test
  void aTimeoutOfZeroFollowsLnetsParameters() {
    List<Rack.Reply> runs =
        run(
            "lnetctl net set --net tcp --lnd-timeout 0",
            "lnetctl set transaction_timeout 31",
            "lnetctl net show -v --net tcp");
    assertThat(runs.get(2).output().findValuesAsText("timeout")).containsExactly("10", "10");
  }
}
