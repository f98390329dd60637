package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import lnetlab.api.Lnetlab;
import lnetlab.io.Json;
import lnetlab.result.Result;
import lnetlab.result.SweepResult;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that releases wrote, and a program for their Java API. They are never renewed. */
class ReleasedFilesTest {
  private static final Path RELEASED = Path.of("test/resources/released/f77b4a3");

  @TempDir Path folder;

  private JsonNode lnetlab(int exit, Object... args) throws IOException {
    Console console =
        Console.run(
            Stream.concat(Stream.of(args), Stream.of("--json", "--force", "--out", folder))
                .toArray());
    assertThat(console.exit()).as(console.err()).isEqualTo(exit);
    return console.json();
  }

  private static JsonNode stored(String name) throws IOException {
    return Json.MAPPER.readTree(RELEASED.resolve(name).toFile());
  }

  /** A later release may add keys, but must keep each old one with its value. */
  private static void assertKeeps(JsonNode old, JsonNode now, String path, Set<String> varying) {
    if (old.isObject()) {
      old.properties().stream()
          .filter(entry -> !varying.contains(entry.getKey()))
          .forEach(
              entry ->
                  assertKeeps(
                      entry.getValue(),
                      now.path(entry.getKey()),
                      path + "/" + entry.getKey(),
                      varying));
    } else if (old.isArray()) {
      assertThat(now.size()).as(path).isEqualTo(old.size());
      IntStream.range(0, old.size())
          .forEach(i -> assertKeeps(old.get(i), now.path(i), path + "/" + i, varying));
    } else {
      assertThat(now.toString()).as(path).isEqualTo(old.toString());
    }
  }

  /** A seed may draw other faults now, so the first is the drawn form of {@code resolved.yaml}. */
  @ParameterizedTest
  @CsvSource({"../fa152f6/drawn.yaml, result.json, 1", "recording.yaml, recording-result.json, 0"})
  void aScenarioStillGivesItsResult(String scenario, String result, int exit) throws IOException {
    JsonNode now = lnetlab(exit, "run", RELEASED.resolve(scenario), "--engine", "sim");
    assertKeeps(stored(result), now, "", Set.of("digest", "engine", "processes", "warnings"));
  }

  @Test
  void aScenarioWithChaosStillRuns() throws IOException {
    assertThat(
            lnetlab(1, "run", RELEASED.resolve("resolved.yaml"), "--engine", "sim").get("faults"))
        .hasSize(7);
  }

  @Test
  void shardsOfASweepStillMergeIntoItsFigures() throws IOException {
    JsonNode old = stored("../fa152f6/sweep.json");
    JsonNode merged =
        lnetlab(
            1,
            "merge",
            RELEASED.resolve("../fa152f6/sweep-shard-1.json"),
            RELEASED.resolve("../fa152f6/sweep-shard-2.json"));

    assertKeeps(old, merged, "", Set.of("scenario", "outcome", "warnings", "assumptions"));
    assertKeeps(
        old,
        Json.MAPPER.readTree(Json.pretty(Json.MAPPER.treeToValue(old, SweepResult.class))),
        "",
        Set.of("shard"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"result.json", "../fa152f6/recording-result.json"})
  void aResultOpensWhole(String name) throws IOException {
    Result result = Json.MAPPER.treeToValue(stored(name), Result.class);
    assertKeeps(stored(name), Json.MAPPER.readTree(Json.pretty(result)), "", Set.of());
    assertThat(result.preventedBy()).isEmpty();
  }

  /** Its times and counters differ, since a queue pair now gives up as soon as a real one did. */
  @Test
  void aRecordingOfAnImportedSiteStillReplays() throws IOException {
    JsonNode old = stored("../fa152f6/recording-result.json");
    JsonNode now =
        lnetlab(0, "run", RELEASED.resolve("../fa152f6/recording.yaml"), "--engine", "sim");
    for (String key : List.of("verdict", "violations", "faults", "commands")) {
      assertKeeps(old.required(key), now.required(key), key, Set.of());
    }
    assertThat(Lnetlab.load(RELEASED.resolve("../fa152f6/imported.yaml")).run().isSafe()).isTrue();
  }

  @Test
  void aSitesLogStillGivesItsIncidentAndItsScenarioStillRuns() throws IOException {
    Path logs = RELEASED.resolve("../fa152f6/diagnosis");
    JsonNode old = stored("../fa152f6/diagnosis/diagnosis.json");
    JsonNode now = lnetlab(0, "diagnose", logs.resolve("client.log"));
    old.fieldNames().forEachRemaining(key -> assertThat(now.has(key)).as(key).isTrue());
    assertKeeps(
        old.at("/incidents/0"),
        now.at("/incidents/0"),
        "",
        Set.of("file", "nodes", "meaning", "advice"));
    assertThat(Lnetlab.load(logs.resolve("scenario.yaml")).run().isSafe()).isTrue();
  }

  @Test
  void logsStillGiveTheirDiagnosisAndItsScenarioItsViolation() throws IOException {
    Path logs = RELEASED.resolve("diagnosis");
    JsonNode now = lnetlab(1, "diagnose", logs.resolve("server.log"), logs.resolve("client.log"));
    assertKeeps(stored("diagnosis/diagnosis.json"), now, "", Set.of("file", "line", "scenario"));
    assertThat(Lnetlab.load(logs.resolve("scenario.yaml")).run().kinds())
        .contains(ViolationKind.MISDELIVERY);
  }

  @ParameterizedTest
  @CsvSource({"shard-, 500", "../fa152f6/shard-, 300"})
  void shardsStillMerge(String shard, int runs) throws IOException {
    JsonNode merged = lnetlab(1, "merge", RELEASED.resolve(shard + 1), RELEASED.resolve(shard + 2));
    assertThat(merged.get("runs").asInt()).isEqualTo(runs);
    assertThat(merged.findValues("transitions"))
        .containsAll(stored(shard + "1/findings.json").get("findings").findValues("transitions"))
        .containsAll(stored(shard + "2/findings.json").get("findings").findValues("transitions"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"finding.yaml", "../fa152f6/finding.yaml"})
  void aFindingStillReplays(String name) {
    assertThat(Lnetlab.load(RELEASED.resolve(name)).verify().kinds())
        .contains(ViolationKind.CORRUPTION);
  }

  @Test
  void aProgramStillCompilesAndGetsTheSameAnswers() throws Exception {
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-d",
                    folder.toString(),
                    RELEASED.resolve("ApiProgram.java").toString()))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      assertThat(
              loader
                  .loadClass("ApiProgram")
                  .getMethod("run", Path.class)
                  .invoke(null, RELEASED.resolve("lu-17271.yaml")))
          .isEqualTo(Files.readString(RELEASED.resolve("ApiProgram.out")).strip());
    }
  }
}
