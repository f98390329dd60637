package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import lnetlab.core.state.Dice;
import lnetlab.io.Names;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No search goes on for ever, whatever its faults do. {@code -Dsearches=200} tries more. */
class EverythingEndsTest {

  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.rangeClosed(Long.getLong("searches.from", 1), Long.getLong("searches", 8));
  }

  private static String generated(long seed) {
    Dice dice = new Dice(seed);
    String net = dice.pick(List.of("kfi", "kfi", "o2ib", "tcp"));
    String address = net.equals("kfi") ? "%d@kfi" : "10.0.0.%d@" + net;
    String node = dice.below(2) == 0 ? "{nid: " + address + "}" : "{nids: [" + address + "]}";
    return """
        seed: %d
        driver: %s
        nodes: {a: %s, b: %s}
        workload:
          - {op: %s, from: a, to: b, size: %s, count: %d}
          - {op: %s, from: b, to: a, at: %ds}
        chaos: {max_faults: 3, kinds: [%s]}
        """
        .formatted(
            seed,
            dice.pick(Lab.releases()),
            node.formatted(1),
            node.formatted(2),
            dice.pick(List.of("get", "put", "put, ack: true", "write", "read")),
            dice.pick(List.of("256B", "512KiB")),
            dice.between(1, 2),
            dice.pick(List.of("get", "put, ack: true")),
            dice.below(200),
            Names.list(List.of(FaultKind.values())));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSearchWithEveryKindOfFaultEnds(long seed) throws IOException {
    Path file = Files.writeString(folder.resolve("in.yaml"), generated(seed));

    JsonNode found =
        Console.run("explore", file, "--runs", "60", "--json", "--out", folder.resolve("out"))
            .json();

    assertThat(found.get("runs").asInt()).isEqualTo(60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"faults.0.until=", "faults.0.until={op: a, event: failed}"})
  void aRunThatGoesOnForEverIsAHangThatNamesItsLoop(String end) {
    assertThat(Lab.of(Lab.LOOP.replace("1ns", "1ns, until: 1s")).set(end).result().violations())
        .singleElement()
        .satisfies(hang -> assertThat(hang.kind()).isEqualTo(ViolationKind.HANG))
        .satisfies(hang -> assertThat(hang.message()).contains("server retries RX_HELLO in IDLE"));
  }
}
