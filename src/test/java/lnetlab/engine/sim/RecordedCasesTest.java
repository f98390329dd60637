package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The outcomes here were recorded from the real driver's sources, over a mock fabric. */
class RecordedCasesTest {
  private static final Path RESOURCES = Path.of("test/resources");

  static Stream<Arguments> rows() throws IOException {
    List<Arguments> rows = new ArrayList<>();
    for (String folder : List.of("cases", "differences")) {
      Files.readAllLines(RESOURCES.resolve(folder + "/outcomes.tsv")).stream()
          .skip(1)
          .map(line -> line.split("\t"))
          .forEach(row -> rows.add(Arguments.of(folder + "/" + row[0], row[1], row[2], row[3])));
    }
    return rows.stream();
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("rows")
  void theModelEndsAsTheRealDriverDidWithEitherPayload(
      String name, String release, String verdict, String operations) {
    Lab lab = new Lab(Scenario.load(RESOURCES.resolve(name + ".yaml"))).on(Terms.release(release));
    Result result = lab.result();
    assertThat(outcome(result)).isEqualTo(outcome(verdict, operations));
    assertThat(lab.set("payload=bytes").result()).isEqualTo(result);
  }

  static Stream<Arguments> schedules() throws IOException {
    return Json.MAPPER
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(RESOURCES.resolve("schedules.jsonl").toFile())
        .readAll()
        .stream()
        .map(each -> Arguments.of(each.get("name").asText(), each));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("schedules")
  void soDoesEachGeneratedScheduleOnEveryRelease(String name, JsonNode schedule) {
    Lab lab = new Lab(Scenario.of(Document.parse(name, schedule.get("scenario").toString())));
    assertThat(schedule.get("outcomes")).hasSize(5);
    for (Map.Entry<String, JsonNode> real : schedule.get("outcomes").properties()) {
      assertThat(outcome(lab.on(Terms.release(real.getKey())).result()))
          .as(name + " on " + real.getKey())
          .isEqualTo(
              outcome(
                  real.getValue().get("verdict").asText(),
                  real.getValue().get("operations").asText()));
    }
  }

  /** A recording names only the worst violation. */
  private static String outcome(Result result) {
    return outcome(
        Stream.of(ViolationKind.LBUG, ViolationKind.CORRUPTION)
            .filter(result.kinds()::contains)
            .map(Names::of)
            .findFirst()
            .orElse(Names.of(result.verdict())),
        Lab.ends(result));
  }

  private static String outcome(String verdict, String operations) {
    return verdict + " " + Stream.of(operations.split(" ")).sorted().toList();
  }
}
