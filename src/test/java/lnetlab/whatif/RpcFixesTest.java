package lnetlab.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.lnet.LnetFact;
import lnetlab.release.Fix;
import lnetlab.result.Counter;
import lnetlab.rpc.RpcFact;
import lnetlab.rpc.RpcFix;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each past bug of the RPC layer comes back when its fix is switched off. */
public class RpcFixesTest {
  /** With this {@code at_max}, no early reply helps a request that stalls. */
  private static final String SLOW = "files: {at_max: 5s, checksums: false}\n";

  private static final String WRITE =
      "workload: [{id: it, at: 1s, op: write, from: client, to: server, size: 4MiB, mode: buffered}]\n";

  private static Predicate<Lab.Run> silences(RpcFact.Silence why) {
    return run -> run.facts(RpcFact.Unanswered.class).stream().anyMatch(each -> each.why() == why);
  }

  private static Lab stalledAt(String point, int nth) {
    return Lab.of(
        SLOW
            + WRITE
            + "faults: [{kind: preempt, node: server, point: %s, nth: %d, by: 20s}]"
                .formatted(point, nth));
  }

  private static Arguments row(RpcFix fix, Lab lab, Predicate<Lab.Run> isSound) {
    return Arguments.of(fix, lab, isSound);
  }

  static Stream<Arguments> rows() {
    // The reply to a read is late, and the bulk of its resend is lost.
    Lab lateReply =
        Lab.of(
                SLOW
                    + """
    workload:
      - {id: save, op: write, from: client, to: server, file: f}
      - {id: it, at: 1s, op: read, from: client, to: server, file: f}
    commands: [{at: 2s, node: client, run: lctl net_drop_add -s *@kfi -d *@kfi -m PUT -p 8 -r 1}, {at: 20s, node: client, run: lctl net_drop_del -a}]
    faults: [{kind: delay, op: it, packet: immediate, from: server, count: 1, by: 18s}]
    """)
            .without(RpcFix.NEW_REPLY_BITS);
    Lab lostPing =
        Lab.of(
            """
    files: {idle_timeout: 0}
    until: 60s
    workload: [{at: 30s, op: write, from: client, to: server}]
    commands: [{at: 24s, node: client, run: lctl net_drop_add -s *@kfi -d *@kfi -m PUT -p 4 -r 1}, {at: 26s, node: client, run: lctl net_drop_del -a}]
    """);
    Lab lockAtStake =
        Lab.of(
            """
    nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}, other: {nid: 2@kfi}}
    files: {at_max: 5s, timeout: 40, ldlm_enqueue_min: 1}
    workload:
      - {id: it, at: 1s, op: write, from: client, to: server, file: f, mode: buffered}
      - {at: 2s, op: write, from: other, to: server, file: f}
    faults:
      - {kind: preempt, op: it, point: store, count: 1, by: 55s}
    commands: [{at: 1s, node: server, run: lctl net_drop_add -s *@kfi -d *@kfi -p 17 -r 1}, {at: 115s, node: server, run: lctl net_drop_del -a}]
    """);
    return Stream.of(
        row(RpcFix.DROP_DUPLICATE_BULK, stalledAt("store", 1), silences(RpcFact.Silence.DUPLICATE)),
        row(
            RpcFix.CHECK_QUEUED_DUPLICATES,
            stalledAt("dequeue", 2),
            silences(RpcFact.Silence.DUPLICATE)),
        row(
            RpcFix.DROP_OLD_REQUESTS,
            stalledAt("dequeue", 2),
            silences(RpcFact.Silence.OLD_CONNECTION)),
        row(
            RpcFix.NEW_REPLY_BITS,
            lateReply,
            run ->
                run.facts(LnetFact.Unmatched.class).stream().anyMatch(each -> !each.op().isNone())),
        row(RpcFix.FAIL_UNLINKED_BULK, lateReply, run -> run.result().isSafe()),
        row(RpcFix.IGNORE_OLD_PINGS, lostPing, run -> run.result().count(Counter.RECONNECTS) == 0),
        row(RpcFix.INHERIT_DEADLINE, lockAtStake, run -> run.result().evictions().isEmpty()),
        row(
            RpcFix.SERIALIZE_WRITES,
            Lab.file("findings/evicted-write-lands-late"),
            run -> run.result().isSafe()));
  }

  /** What shows that fix here. */
  public static Stream<Lab> labsOf(Fix fix) {
    return rows().map(Arguments::get).filter(row -> row[0].equals(fix)).map(row -> (Lab) row[1]);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("rows")
  void theSwitchAloneDecides(RpcFix fix, Lab lab, Predicate<Lab.Run> isSound) {
    assertThat(isSound.test(lab.with(fix).run())).isTrue();
    assertThat(isSound.test(lab.without(fix).run())).isFalse();
  }
}
