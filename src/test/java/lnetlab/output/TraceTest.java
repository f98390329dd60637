package lnetlab.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.io.Json;
import lnetlab.lnd.DriverFact;
import lnetlab.nic.NicFact;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
  private static final String NAME = "=\"a\"<script>\\";

  @TempDir Path folder;

  private List<JsonNode> traceOf(Lab lab) throws IOException {
    Path file = Files.writeString(folder.resolve("in.yaml"), lab.scenario().file().toYaml());
    Console.run(
        "run",
        file,
        "--engine",
        "sim",
        "--trace",
        "none",
        "--perfetto",
        "--out",
        folder.resolve("out"));
    return Json.MAPPER
        .readTree(folder.resolve("out/trace.json").toFile())
        .get("traceEvents")
        .valueStream()
        .toList();
  }

  private static List<JsonNode> having(List<JsonNode> events, String key, String value) {
    return events.stream().filter(event -> event.path(key).asText().equals(value)).toList();
  }

  private static List<String> values(List<JsonNode> events, String pointer) {
    return events.stream().map(event -> event.at(pointer).asText()).toList();
  }

  @Test
  void eachTransactionIsASliceAndEachPacketAFlowAndNamesStayText() throws IOException {
    Lab lab =
        Lab.of(
            "workload: [{id: '"
                + NAME
                + "', op: get, from: server, to: client, count: 6, concurrency: 3}]");
    Lab.Run run = lab.run();
    List<JsonNode> events = traceOf(lab);
    List<JsonNode> slices = having(events, "cat", "transaction");

    assertThat(slices).hasSameSizeAs(run.facts(DriverFact.Begun.class));
    assertThat(values(slices, "/name")).contains("BULK_GET_REQ for " + NAME + "#1");
    assertThat(values(having(events, "ph", "s"), "/id"))
        .hasSameSizeAs(run.facts(NicFact.PacketPosted.class))
        .doesNotHaveDuplicates()
        .isEqualTo(values(having(events, "ph", "f"), "/id"));
    Map<Integer, Double> ends = new HashMap<>();
    for (JsonNode slice : slices) {
      double start = slice.get("ts").asDouble();
      assertThat(start)
          .as("slices of a track do not overlap")
          .isGreaterThanOrEqualTo(ends.getOrDefault(slice.get("tid").asInt(), 0.0) - 0.0011);
      ends.put(slice.get("tid").asInt(), start + slice.get("dur").asDouble());
    }
    assertThat(values(having(events, "name", "peer 1@kfi credits"), "/args/free"))
        .contains("13")
        .endsWith("16");
  }

  @Test
  void aSiteHasATrackForEachInterfaceAndCountersOfHealth() throws IOException {
    List<JsonNode> events = traceOf(Lab.file("sites/router-dies").set("workload.0.count=10"));

    assertThat(values(having(events, "name", "thread_name"), "/args/name"))
        .contains("10.0.1.8@o2ib1", "10.0.2.8@o2ib2", "[0] power-off of router-a");
    assertThat(
            values(
                having(having(events, "pid", "1"), "name", "peer 10.0.1.8@o2ib1 health"),
                "/args/value"))
        .containsSubsequence("1000", "0", "1000");
    assertThat(values(events, "/name")).contains("put-request for load#8, which never landed");
    assertThat(having(events, "ph", "b")).hasSize(10).hasSameSizeAs(having(events, "ph", "e"));
  }
}
