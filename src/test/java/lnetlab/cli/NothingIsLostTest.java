package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import lnetlab.testing.Launch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command harms a file that is not its own, and none throws away what it has. */
class NothingIsLostTest {
  private static final Path PLAIN = Path.of("test/resources/faults/junit-overwrites-input.yaml");

  @TempDir Path folder;

  private Console lnetlab(String command, Path scenario, Object... more) {
    Stream<String> quick =
        switch (command) {
          case "run" -> Stream.of("--engine", "sim");
          case "explore" -> Stream.of("--runs", "200");
          default -> Stream.empty();
        };
    return Console.run(
        Stream.of(Stream.of(command, scenario), quick, Stream.of(more))
            .flatMap(words -> words)
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "matrix", "explore", "sweep"})
  void junitNeverReplacesAnInputByAnyName(String command) throws IOException {
    Path input = Files.copy(PLAIN, folder.resolve("in.yaml"));
    Path link = Files.createSymbolicLink(folder.resolve("link.xml"), input);

    for (Path name : List.of(input, link, Files.createLink(folder.resolve("hard.xml"), input))) {
      Console console =
          lnetlab(command, input, "--junit", name, "--force", "--out", folder.resolve("out"));
      assertThat(console.exit()).isEqualTo(2);
      assertThat(console.err()).contains("would replace the input");
    }
    assertThat(input).hasSameTextualContentAs(PLAIN);
  }

  @Test
  void junitReplacesAnotherFileOnlyByForceButAnEarlierReportAlways() throws IOException {
    Path other = Files.copy(PLAIN, folder.resolve("other.yaml"));

    assertThat(lnetlab("matrix", PLAIN, "--junit", other, "--out", folder.resolve("1")).exit())
        .isEqualTo(2);
    assertThat(other).hasSameTextualContentAs(PLAIN);
    assertThat(
            lnetlab("matrix", PLAIN, "--junit", other, "--force", "--out", folder.resolve("2"))
                .exit())
        .isZero();
    assertThat(lnetlab("run", PLAIN, "--junit", other, "--out", folder.resolve("3")).exit())
        .isZero();
    assertThat(other).content().contains("lnetlab run");
  }

  @Test
  void junitNeverReplacesAResult() {
    assertThat(
            lnetlab("run", PLAIN, "--junit", folder.resolve("result.json"), "--out", folder).err())
        .contains("would replace the result");
  }

  @Test
  void aClusterKeepsALogThatIsNotItsOwn() throws IOException {
    Path log = Files.createDirectories(folder.resolve("logs")).resolve("fabric-0.log");
    Files.writeString(log, "mine");

    assertThat(Console.run("run", PLAIN, "--engine", "cluster", "--out", folder).exit())
        .isEqualTo(2);
    assertThat(log).hasContent("mine");
  }

  @Test
  void everyScenarioThatIsWrittenKeepsTheUsersKeys() throws IOException {
    Path input =
        Files.writeString(
            folder.resolve("in.yaml"),
            """
        x-owner: storage team
        driver: 2.15.60
        nodes: {server: {nid: 17@kfi, x-rack: r7}, client: {nid: 1@kfi}}
        workload: [{id: get, op: get, from: server, to: client, count: 3, x-job: backup}]
        chaos: {kinds: [delay]}
        """);

    lnetlab(
        "run",
        input,
        "--set",
        "faults=[{kind: drop}]",
        "--shrink",
        "--out",
        folder.resolve("out/run"));
    lnetlab("sweep", input, "--seeds", "1-3", "--out", folder.resolve("out/sweep"));
    lnetlab("explore", input, "--out", folder.resolve("out/explore"));

    assertThat(Lab.scenariosIn(folder.resolve("out")))
        .anyMatch(file -> file.endsWith("drawn.yaml"))
        .anyMatch(file -> file.endsWith("shrunk.yaml"))
        .anyMatch(file -> file.getParent().endsWith("worst"))
        .anyMatch(file -> file.toString().contains("findings"))
        .allSatisfy(
            file ->
                assertThat(file)
                    .content()
                    .contains("x-owner: storage team", "x-rack: r7", "x-job: backup"));
  }

  @ParameterizedTest
  @CsvSource({
    "explore, --runs, 1000000000, findings.json",
    "sweep, --seeds, 1-1000000000, sweep.json"
  })
  @Tag("slow")
  void anInterruptedCommandWritesWhatItHasAndSaysSo(
      String command, String option, String many, String result) throws Exception {
    Path out = folder.resolve("out");
    String scenario = Lab.CATALOGUE.resolve("search/three-gets.yaml").toString();
    try (Launch launch =
        Launch.start(
            folder,
            Map.of(),
            List.of(),
            command,
            scenario,
            option,
            many,
            "--out",
            out.toString())) {
      await()
          .atMost(2, TimeUnit.MINUTES)
          .until(() -> Files.exists(out.resolve(".lnetlab-running")));
      Duration begun = cpuOf(launch);
      await().atMost(2, TimeUnit.MINUTES).until(() -> cpuOf(launch).minus(begun).toSeconds() >= 2);
      launch.process().toHandle().destroy();

      assertThat(launch.exitCode()).isEqualTo(143);
      JsonNode written = Json.MAPPER.readTree(out.resolve(result).toFile());
      assertThat(written.get("complete").asBoolean()).isFalse();
      assertThat(written.findValue("runs").asLong()).isPositive();
      assertThat(folder.resolve("stdout")).content().contains("interrupted");
    }
  }

  private static Duration cpuOf(Launch launch) {
    return launch.process().info().totalCpuDuration().orElseThrow();
  }
}
