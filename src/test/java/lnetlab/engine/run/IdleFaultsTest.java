package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import lnetlab.api.Lnetlab;
import lnetlab.app.workload.OpFact;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fault that did nothing says so. */
class IdleFaultsTest {
  private static List<String> warningsOf(String name) {
    return Lnetlab.load(Path.of("test/resources/faults", name + ".yaml")).run().warnings();
  }

  @Test
  void aPartitionAndAPauseThatTouchNothing() {
    assertThat(warningsOf("idle-faults"))
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .endsWith(
                        ":11: the partition between spare and oss never fired: it touched no traffic"),
            second ->
                assertThat(second)
                    .endsWith(":12: the pause of spare never fired: it touched no traffic"));
  }

  @Test
  void aDelayThatAnEarlierOneHidAlthoughItFiredLater() {
    assertThat(warningsOf("overlapping-delays"))
        .singleElement()
        .asString()
        .contains(
            ":13: the delay of the write was hidden for both: the earlier delay of the write (",
            ":12)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {kind: pause, node: server, at: 100s, until: 200s}                                     | touched no traffic
          {kind: delay, packet: write, arrive_at: 0.5s}                                          | never fired
          {kind: delay, packet: write, arrive_at: 1.000035s}                                     | never fired
          {kind: preempt, op: it, point: allocate, by: 1s}, {kind: preempt, node: server, point: allocate, by: 2s} | was hidden for it
          """)
  void andTheirKin(String faults, String warning) {
    assertThat(
            Lab.of(
                    "workload: [{id: it, at: 1s, op: get, from: server, to: client}]\nfaults: ["
                        + faults
                        + "]")
                .result()
                .warnings())
        .anyMatch(each -> each.contains(warning));
  }

  @Test
  void butAPauseThatHoldsUpOnlyATimerHasFired() {
    Lab.Run run =
        Lab.of(
                """
                workload:
                  - {op: get, from: server, to: client}
                  - {at: 20s, op: put, from: server, to: client, match: false, ack: true}
                faults: [{kind: pause, node: server, at: 100s, until: 200s}]
                """)
            .run();
    assertThat(run.result().warnings()).isEmpty();
    assertThat(run.timesOf(OpFact.OpEnded.class)).endsWith("200s");
  }
}
