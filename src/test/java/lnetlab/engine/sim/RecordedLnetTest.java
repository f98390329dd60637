package lnetlab.engine.sim;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.scenario.Scenario;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The observations were recorded from the kernel modules of 2.15.8 and 2.17.0, in virtual machines.
 */
class RecordedLnetTest {
  private static final Path CASES = Path.of("test/resources/lnet-cases");

  /**
   * In this case a push falls in the very second of the command. A real command starts some
   * milliseconds late, and so sees it.
   */
  private static final String RACE = "mixed-17-router-rails peer-b-65";

  static Stream<Arguments> cases() throws IOException {
    Map<String, List<JsonNode>> byCase = new TreeMap<>();
    for (String set : List.of("2.17", "2.15", "o2ib", "generated", "findings")) {
      for (String line : Files.readAllLines(CASES.resolve(set + "/observations.jsonl"))) {
        JsonNode observation = Json.MAPPER.readTree(line);
        if (RACE.equals(
                observation.get("case").asText() + " " + observation.get("command").asText())
            && observation.get("value").asInt() == 500) {
          continue;
        }
        byCase
            .computeIfAbsent(
                set + "/" + observation.get("case").asText(), unused -> new ArrayList<>())
            .add(observation);
      }
    }
    return byCase.entrySet().stream().map(each -> Arguments.of(each.getKey(), each.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void theCommandsAnswerAsTheRealOnesDid(String name, List<JsonNode> observations) {
    JsonNode commands =
        Json.MAPPER
            .valueToTree(Sim.run(Scenario.load(CASES.resolve(name + ".yaml"))).result())
            .get("commands");
    SoftAssertions softly = new SoftAssertions();
    for (JsonNode observation : observations) {
      JsonNode got =
          step(commands, Json.MAPPER.createObjectNode().set("id", observation.get("command")));
      for (JsonNode step : observation.get("path")) {
        got = step(got, step);
      }
      softly.assertThat(agrees(observation, got)).as("%s, but got %s", observation, got).isTrue();
    }
    softly.assertAll();
  }

  /** A string is a key, a number an index, and an object picks the first item with those fields. */
  private static JsonNode step(JsonNode from, JsonNode step) {
    if (!step.isObject()) {
      return step.isInt() ? from.path(step.asInt()) : from.path(step.asText());
    }
    return from.valueStream()
        .filter(
            item ->
                step.propertyStream()
                    .allMatch(field -> field.getValue().equals(item.get(field.getKey()))))
        .findFirst()
        .orElse(from.path(""));
  }

  private static boolean agrees(JsonNode observation, JsonNode got) {
    JsonNode value = observation.get("value");
    if (value == null) {
      return got.isNumber()
          && got.asDouble() >= observation.get("min").asDouble()
          && got.asDouble() <= observation.get("max").asDouble();
    }
    return value.asText().equals("nonzero")
        ? got.asInt() != 0
        : value.toString().equals(got.isMissingNode() ? "null" : got.toString());
  }
}
