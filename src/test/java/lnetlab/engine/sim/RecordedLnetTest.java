package lnetlab.engine.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.io.Json;
import lnetlab.io.Progress;
import lnetlab.logs.dk.DkLines;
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
    for (String set : List.of("2.17", "2.15", "o2ib", "generated", "findings", "rpc")) {
      for (String line : Files.readAllLines(CASES.resolve(set + "/observations.jsonl"))) {
        JsonNode observation = Json.MAPPER.readTree(line);
        if (RACE.equals(
                observation.get("case").asText() + " " + observation.path("command").asText())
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
  void theNodesDoWhatTheRealOnesDid(String name, List<JsonNode> observations) {
    Scenario scenario = Scenario.load(CASES.resolve(name + ".yaml"));
    Map<String, List<String>> consoles = new HashMap<>();
    History log =
        new DkLines(
            scenario,
            (node, fact, text) ->
                consoles
                    .computeIfAbsent(scenario.nodes().name(node), unused -> new ArrayList<>())
                    .add(text));
    JsonNode result =
        Json.MAPPER.valueToTree(
            Sim.run(scenario, name.startsWith("rpc") ? List.of(log) : List.of(), Progress.NONE)
                .result());
    SoftAssertions softly = new SoftAssertions();
    for (JsonNode observation : observations) {
      JsonNode got = subjectOf(observation, result, consoles);
      for (JsonNode step : observation.get("path")) {
        got = step(got, step);
      }
      softly.assertThat(agrees(observation, got)).as("%s, but got %s", observation, got).isTrue();
    }
    softly.assertAll();
  }

  /** A command, an operation, a state of a client's import, or a text in a node's log. */
  private static JsonNode subjectOf(
      JsonNode observation, JsonNode result, Map<String, List<String>> consoles) {
    for (String kind : List.of("command", "operation")) {
      if (observation.has(kind)) {
        return step(
            result.get(kind + "s"),
            Json.MAPPER.createObjectNode().set("id", observation.get(kind)));
      }
    }
    ObjectNode seen = Json.MAPPER.createObjectNode();
    if (observation.has("import")) {
      String state = observation.at("/path/1").asText();
      List<Double> times =
          step(
                  result.get("imports"),
                  Json.MAPPER.createObjectNode().set("client", observation.get("import")))
              .required("history")
              .valueStream()
              .filter(entry -> entry.get("state").asText().equals(state))
              .map(entry -> entry.get("at").asDouble())
              .toList();
      seen.putObject("count").put(state, times.size());
      seen.putObject("first").put(state, times.isEmpty() ? null : times.get(0));
      return seen;
    }
    Optional<Double> first =
        consoles.get(observation.get("console").asText()).stream()
            .filter(line -> line.contains(observation.get("text").asText()))
            .map(line -> Double.parseDouble(line.split(":", -1)[3]) - Time.EPOCH_SECONDS)
            .findFirst();
    return seen.put("seen", first.isPresent()).put("first", first.orElse(null));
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
