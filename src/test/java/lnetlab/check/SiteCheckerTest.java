package lnetlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.Nid;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteCheckerTest {
  private static final String RAILS =
      """
      nodes:
        a: {nids: [10.0.0.1@o2ib]}
        b: {nids: [10.0.0.2@o2ib, 10.0.0.3@o2ib]}
      workload:
        - {id: warm-up, op: put, from: a, to: b, size: 256B, ack: true}
      """;

  private static final String ROUTED =
      """
      nodes:
        a: {nids: [10.0.1.1@o2ib1], routes: [{net: o2ib2, gateway: r}]}
        r: {nids: [10.0.1.9@o2ib1, 10.0.2.9@o2ib2], forwarding: true}
        b: {nids: [10.0.2.1@o2ib2, 10.0.2.2@o2ib2], routes: [{net: o2ib1, gateway: r}]}
      workload:
        - {id: warm-up, op: put, from: a, to: b, size: 256B, ack: true}
      """;

  /** The administrator gives the peer b the NID of c, and later prefers that one. */
  private static final String WRONG_PEER =
      """
      nodes: {a: {nids: [10.0.0.1@tcp]}, b: {nids: [10.0.0.2@tcp]}, c: {nids: [10.0.0.3@tcp]}}
      commands:
        - {at: 1s, node: a, run: lnetctl peer add --prim_nid 10.0.0.2@tcp --nid 10.0.0.3@tcp}
        - {at: 1s, node: a, run: lnetctl udsp add --dst 10.0.0.2@tcp --priority 1}
        - {at: 3s, node: a, run: lnetctl udsp add --dst 10.0.0.3@tcp --priority 0}
      workload:
        - {id: warm-up, at: 2s, op: put, from: a, to: b}
      """;

  private static List<Long> traffic(Result result) {
    return Stream.of(
            Counter.FORWARDED_MESSAGES, Counter.RESENT_MESSAGES, Counter.DUPLICATE_MESSAGES)
        .map(result::count)
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"put, wire, 0", "put, ack, 1", "get, wire, 0", "get, ack, 1"})
  void aResendIsSafeAndIsADuplicateIfTheFirstAttemptArrived(
      String op, String stage, long duplicates) {
    Result result =
        Lab.of(
                RAILS
                    + """
              - {id: x, at: 5s, op: %s, from: a, to: b, size: 256B}
            faults: [{kind: drop, op: x, from: a, stage: %s, count: 1, fail_at: 6s}]
            """
                        .formatted(op, stage))
            .result();

    assertThat(result.violations()).isEmpty();
    assertThat(Lab.ends(result)).endsWith("x=0/right");
    assertThat(traffic(result)).containsExactly(0L, 1L, duplicates);
  }

  @Test
  void aRouterCanMakeADuplicateAfterTheOperationHasEndedAndItsSecondAckIsNone() {
    Lab.Run run =
        Lab.of(
                ROUTED
                    + """
              - {id: x, at: 5s, op: put, from: a, to: b, size: 256B, ack: true, count: 1}
            faults: [{kind: drop, op: x, from: r, to: b, stage: ack, count: 1, fail_at: 6s}]
            """)
            .run();

    assertThat(run.result().violations()).isEmpty();
    assertThat(run.result().totals().succeeded()).isEqualTo(2);
    assertThat(run.facts(OpFact.DataLanded.class)).hasSize(3);
    assertThat(traffic(run.result())).containsExactly(5L, 1L, 1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "read"})
  void aFileRequestThatComesTwiceIsServedSafely(String op) {
    Result result =
        Lab.of(
                RAILS
                    + """
              - {id: x, at: 5s, op: %s, from: a, to: b, size: 64KiB}
            faults: [{kind: drop, op: x, from: a, stage: ack, count: 1, fail_at: 6s}]
            """
                        .formatted(op))
            .result();

    assertThat(result.violations()).isEmpty();
    assertThat(Lab.ends(result)).endsWith("x=0/right");
    assertThat(result.count(Counter.DUPLICATE_MESSAGES)).isOne();
  }

  @Test
  void aFileClientsOwnResendIsNoDuplicate() {
    Result result =
        Lab.of(
                RAILS
                    + """
              - {id: x, at: 5s, op: write, from: a, to: b, size: 64KiB}
            files: {timeout: 10s}
            faults: [{kind: drop, op: x, from: a, count: 1, fail_at: 6s}]
            commands:
              - {at: 1s, node: a, run: lctl net_drop_add -s *@o2ib -d *@o2ib -p 4 -r 1}
              - {at: 10s, node: a, run: lctl net_drop_del -a}
            """)
            .result();

    assertThat(result.count(Counter.RESENDS)).isOne();
    assertThat(traffic(result)).containsExactly(0L, 1L, 0L);
  }

  @ParameterizedTest
  @CsvSource({"false, x=0/untouched", "true, x=-110/untouched"})
  void aPutThatARouterLosesPromisedNothingUnlessItAskedForAnAck(boolean ack, String end) {
    Result result =
        Lab.of(
                ROUTED
                    + """
              - {id: x, at: 5s, op: put, from: a, to: b, size: 256B, ack: %s}
            commands: [{at: 1s, node: r, run: lctl net_drop_add -s *@o2ib1 -d *@o2ib2 -p 8 -r 1}]
            """
                        .formatted(ack))
            .result();

    assertThat(result.violations()).isEmpty();
    assertThat(Lab.ends(result)).endsWith(end);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "put            | x=0/untouched | MISDELIVERY",
        "put, ack: true | x=0/untouched | MISDELIVERY CORRUPTION",
        "get            | x=0/wrong     | MISDELIVERY CORRUPTION"
      })
  void aMessageThatReachesAnotherNodeIsMisdelivered(String op, String end, String kinds) {
    Result result =
        Lab.of(WRONG_PEER + "  - {id: x, at: 5s, from: a, to: b, op: " + op + "}").result();

    assertThat(result.violations())
        .extracting(found -> found.kind().name())
        .containsExactly(kinds.split(" "));
    assertThat(result.violations().get(0).message())
        .endsWith("of x reached c at 10.0.0.3@tcp, but was meant for b");
    assertThat(Lab.ends(result)).endsWith(end);
  }

  @Test
  void aPingMovesNoDataWhereverItArrives() {
    Lab.Run run = Lab.of(WRONG_PEER + "  - {id: x, at: 5s, from: a, to: b, op: ping}").run();

    assertThat(run.facts(LnetFact.Delivered.class))
        .anyMatch(each -> each.envelope().destination().equals(Nid.parse("10.0.0.3@tcp")));
    assertThat(run.result().violations()).isEmpty();
    assertThat(run.ends()).endsWith("x=0/untouched");
  }
}
