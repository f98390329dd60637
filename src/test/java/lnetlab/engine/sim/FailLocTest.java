package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.app.workload.OpFact;
import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailLocTest {
  private static Lab.Run run(String node, String failLoc, String op) {
    return Lab.of(
            """
        workload:
          - {id: warm, op: put, from: server, to: client, size: 1B}
          - {id: it, at: 2s, from: server, to: client, op: %s}
        faults: [{kind: fail-loc, node: %s, at: 1s, until: 10s, fail_loc: %s}]
        """
                .formatted(op, node, failLoc))
        .run();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      server | 0xF100                | get               | -5   | REMOTE_ERROR    | 2
      client | 0xF101                | put               | -110 | NETWORK_TIMEOUT | 127
      client | 0xF102                | get               | -110 | NETWORK_TIMEOUT | 127
      client | 0xF103                | get, match: false | -110 | NETWORK_TIMEOUT | 127
      server | 0xF104                | get               | -5   | LOCAL_ERROR     | 2
      server | 0xF105                | get               | 0    | OK              | 2
      server | 0xF106                | get               | -5   | LOCAL_ERROR     | 2
      client | 0xF107                | put               | -110 | NETWORK_TIMEOUT | 127
      client | 0xF108                | get               | -110 | NETWORK_TIMEOUT | 127
      client | 0xF109                | get, match: false | -110 | NETWORK_TIMEOUT | 127
      server | 0xF10A                | get               | -5   | LOCAL_ERROR     | 2
      server | 0xF10B                | get               | 0    | OK              | 10
      client | 0xF10C                | put               | 0    | OK              | 10
      client | 0xF10D                | get               | 0    | OK              | 10
      client | 0xF10E                | get, match: false | -61  | OK              | 10
      server | 0xF10F                | get               | 0    | OK              | 10
      client | 0xF113                | get               | -110 | NETWORK_TIMEOUT | 127
      server | 0xF114, fail_val: 3   | get               | -5   | REMOTE_ERROR    | 2
      server | 0xF115                | put               | -5   | NETWORK_TIMEOUT | 2
      server | 0xF117                | get               | 0    | OK              | 2
      server | 0xF118, fail_val: 2   | get               | 0    | OK              | 10
      server | 0xF11A, fail_val: -1  | put               | 0    | OK              | 10
      """)
  void eachPointHasItsEffect(
      String node, String failLoc, String op, int status, String health, int second) {
    Lab.Run run = run(node, failLoc, op);
    assertThat(run.result().operation("it"))
        .extracting(Result.Operation::status, Result.Operation::health)
        .containsExactly(status, health);
    assertThat(run.timesOf(OpFact.OpEnded.class).get(1)).matches(second + "(\\..*)?s");
    assertThat(run.result().warnings()).isEmpty();
    assertThat(run.result().violations()).isEmpty();
  }

  @Test
  void aCancelThatMeetsEagainIsReplayed() {
    Lab.Run run =
        Lab.of(
                """
        workload: [{id: it, op: get, from: server, to: client}]
        faults: [{kind: drop, packet: write}, {kind: fail-loc, node: server, until: 200s, fail_loc: 0xF110}]
        """)
            .run();
    assertThat(run.timesOf(OpFact.OpEnded.class)).singleElement().asString().startsWith("200.0");
  }

  @Test
  void aHelloRequestCanBeReplayed() {
    Lab lab =
        Lab.of(
            "workload: [{op: get, from: server, to: client}]\nfaults: [{kind: fail-loc, node: client, until: 5s, fail_loc: REPLAY_RX_HELLO_REQ}]");
    assertThat(lab.run().timesOf(OpFact.OpEnded.class))
        .singleElement()
        .asString()
        .startsWith("5.0");
    assertThat(lab.on(Release.V2_15_61).result().warnings())
        .singleElement()
        .asString()
        .endsWith("never fired");
  }

  /**
   * With 4 credits a buffer has 16 KiB, and is full after four messages of 4 KiB. The first also
   * takes the hellos.
   */
  @ParameterizedTest
  @CsvSource({"FAIL_RECV, 31", "FAIL_RECV_EAGAIN, 40"})
  void anEndpointHasEightReceiveBuffersThatEachTakeSeveralMessages(String failLoc, int succeeded) {
    Result result =
        Lab.of(
                """
                driver: {credits: 4}
                workload: [{op: put, from: server, to: client, size: 3996B, count: 40}]
                faults: [{kind: fail-loc, node: client, until: 10s, fail_loc: %s}]
                """
                    .formatted(failLoc))
            .result();
    assertThat(result.totals().succeeded()).isEqualTo(succeeded);
  }

  @Test
  void replaysThatAreLeftOutStillCountAgainstTheNextSkip() {
    Lab lab =
        Lab.of(
            """
            workload: [{id: it, op: get, from: server, to: client}]
            faults:
              - {kind: fail-loc, node: client, until: 10s, fail_loc: FAIL_WRITE_EAGAIN|SKIP}
              - {kind: fail-loc, node: client, at: 10s, fail_loc: FAIL_WRITE|SKIP, fail_val: 95}
            """);
    assertThat(lab.run().ends()).isEqualTo("it=-110/untouched");
    assertThat(lab.set("faults.1.fail_val=105").run().ends()).isEqualTo("it=0/right");
  }

  @Test
  void aFailLocThatBeginsWhileItsNodeIsOffIsThereAtBoot() {
    assertThat(
            Lab.of(
                    """
                    workload: [{id: it, at: 5s, op: get, from: server, to: client}]
                    faults:
                      - {kind: fail-loc, node: server, at: 2s, fail_loc: FAIL_TAGGED_RECV|ONCE}
                      - {kind: power-off, node: server, at: 1s, until: 3s}
                    """)
                .run()
                .ends())
        .isEqualTo("it=-5/untouched");
  }

  @ParameterizedTest
  @CsvSource({
    "0x8000F10A, 0, 1, 1",
    "0x2000F10A, 30, 70, 70",
    "0xA000F10A, 30, 1, 1",
    "0x1000F10A, 5, 4, 4",
    "0x1000F10A, 1, 1, 1",
    "0x1000F10A, 0, 0, 0",
    "0x0800F10A, 1, 0, 0",
    "0x0800F10A, 4, 12, 40",
    "FAIL_TAGGED_RECV|ONCE, 0, 1, 1"
  })
  void flagsLimitTheFiringsAcrossAReboot(String failLoc, int value, long least, long most) {
    Result result =
        Lab.of(
                """
        workload: [{op: get, from: server, to: client, count: 100, every: 1s}]
        faults: [{kind: fail-loc, node: server, fail_loc: %s, fail_val: %s}, {kind: power-off, node: server, at: 2.5s, until: 2.6s}]
        """
                    .formatted(failLoc, value))
            .result();
    assertThat(result.totals().failed()).isBetween(least, most);
  }

  @Test
  void aPostThatIsRefusedForGoodIsAHangAndALeak() {
    Result result =
        Lab.of(
                "workload: [{id: it, op: put, from: server, to: client}]\nfaults: [{kind: fail-loc, node: server, at: 23us, fail_loc: FAIL_MSG_TYPE_EAGAIN, fail_val: 2}]")
            .result();
    assertThat(result.violations())
        .extracting(Result.Finding::message)
        .containsExactly(
            "it never ended, and nothing is left that could end it",
            "server still holds 1 transaction, 1 key, 1 receive and 1 credit");
  }
}
