package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.net.PacketKind;
import lnetlab.nic.NicFact;
import lnetlab.result.Result;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** socklnd and o2iblnd in whole nodes. Their own rules are tested beside them. */
class ConnectedDriversTest {
  private static Lab pair(String net, String rest) {
    return Lab.of(
        "nodes: {a: {nid: 10.0.0.1@" + net + "}, b: {nid: 10.0.0.2@" + net + "}}\n" + rest);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "o2ib"})
  void chaosBreaksNoRule(String net) {
    long failed = 0;
    for (long seed = 0; seed < Long.getLong("driver.seeds", 100); seed++) {
      Result result = Generated.chaotic(seed, net).result();
      assertThat(result.violations()).as("seed %d", seed).isEmpty();
      failed += result.totals().failed();
    }
    assertThat(failed).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cow-stale-tlb",
        "dontfork-neighbour",
        "fork-incoming-data",
        "fork-registered-buffer"
      })
  void hostMemoryFailsOverInfinibandAsOverSlingshot(String name) throws IOException {
    String yaml =
        Files.readString(Lab.CATALOGUE.resolve(name + ".yaml"))
            .replaceAll("(\\d+)@kfi", "10.0.0.$1@o2ib");
    Outcome outcome = Sim.run(Lab.of(yaml).scenario());
    assertThat(outcome.result().violations()).isNotEmpty();
    assertThat(outcome.unmet()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"tcp, 20", "o2ib, 2"})
  void aPausedNodeTakesPacketsOnlyIfItsDriverOffloads(String net, long second) {
    Lab.Run run =
        pair(
                net,
                """
                workload: [{op: put, from: a, to: b}, {op: put, from: a, to: b, size: 100, at: 2s}]
                faults: [{kind: pause, node: b, at: 1s, until: 20s}]
                """)
            .run();
    assertThat(run.history())
        .filteredOn(
            entry ->
                entry.fact() instanceof NicFact.PacketArrived arrived
                    && arrived.packet().purpose() == PacketKind.Purpose.REQUEST
                    && entry.time() > Time.SECOND)
        .extracting(entry -> entry.time() / Time.SECOND)
        .containsExactly(second);
  }

  @ParameterizedTest
  @CsvSource({"30s, -110", "100s, 0"})
  void aKeepaliveFindsARebootBeforeALaterMessageCan(String at, int status) {
    Result result =
        pair(
                "tcp",
                """
                workload: [{op: put, from: a, to: b}, {op: get, from: a, to: b, at: %s}]
                faults: [{kind: power-off, node: b, at: 1s, until: 5s}]
                """
                    .formatted(at))
            .result();
    assertThat(result.operations().get(1).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "o2ib"})
  void aDropIsSentAgainUnlessItSaysWhenItFails(String net) {
    String yaml =
        "workload: [{id: it, op: put, from: a, to: b, size: 1MiB}]\nfaults: [{kind: drop, packet: %s, count: 1%s}]";
    String packet = net.equals("tcp") ? "immediate" : "write";
    assertThat(pair(net, yaml.formatted(packet, "")).run().ends()).isEqualTo("it=0/right");
    assertThat(pair(net, yaml.formatted(packet, ", fail_at: 2s")).run().ends())
        .isEqualTo("it=-5/untouched");
  }

  @ParameterizedTest
  @CsvSource({"write, 1, 0.00002", "write, 2, 2.3", "get-request, 1, 2.3"})
  void aLostPacketWaitsForTheTimerOnlyIfNoOtherIsAcknowledged(
      String packet, int count, double cost) {
    Lab lab = pair("o2ib", "workload: [{op: get, from: a, to: b, size: 1MiB}]");
    Lab lossy = lab.set("faults=[{kind: drop, packet: %s, count: %d}]".formatted(packet, count));
    assertThat(lossy.result().latency().max().subtract(lab.result().latency().max()).doubleValue())
        .isCloseTo(cost, withinPercentage(1));
  }
}
