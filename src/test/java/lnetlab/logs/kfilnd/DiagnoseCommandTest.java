package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Json;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From {@code run --dk} to {@code diagnose}, as a user would type them. */
class DiagnoseCommandTest {

  private static Path logsOf(Path folder, String release) {
    Console.run(
        "run",
        "test/resources/cases/late-write.yaml",
        "--engine",
        "sim",
        "--dk",
        "--driver",
        release,
        "--out",
        folder.resolve("run"));
    return folder.resolve("run/dk");
  }

  @Test
  void findsTheIncidentOfARunAndWritesItsReplay(@TempDir Path folder) throws IOException {
    Path logs = logsOf(folder, "2.15.60");
    Console ran =
        Console.run(
            "diagnose",
            logs.resolve("server.log"),
            logs.resolve("client.log"),
            "--json",
            "--out",
            folder.resolve("out"));

    assertThat(ran.exit()).isEqualTo(1);
    JsonNode json = Json.MAPPER.readTree(ran.out());
    assertThat(
            Stream.of("kind", "confidence", "ticket")
                .map(key -> json.at("/findings/0/" + key).asText()))
        .containsExactly("misdelivery", "proven", "LU-17271");
    JsonNode cited = json.at("/findings/0/lines/0");
    assertThat(
            Files.readAllLines(Path.of(cited.get("file").asText()))
                .get(cited.get("line").asInt() - 1))
        .isEqualTo(cited.get("text").asText());
    assertThat(Sim.run(Scenario.load(Path.of(json.get("scenario").asText()))).result().isSafe())
        .isFalse();
    assertThat(folder.resolve("out/report.html")).content().contains("LU-17271");
    assertThat(folder.resolve("run/report.html")).content().contains("VIOLATED");
    assertThat(logs.resolve("client.log"))
        .content()
        .contains("Transaction ID", "(null) event status 0")
        .doesNotContain(" lsk ");
  }

  @Test
  void aSafeRunOfANewReleaseGivesOnlyItsTimeout(@TempDir Path folder) {
    Path logs = logsOf(folder, "2.16.0");
    Console ran =
        Console.run(
            "diagnose",
            logs.resolve("server.log"),
            logs.resolve("client.log"),
            "--out",
            folder.resolve("out"));

    assertThat(ran.exit()).isZero();
    assertThat(ran.out())
        .contains(
            "Diagnosis: 1 incident (response-timeout)",
            "2023-11-14 22:15:35",
            "timeouts",
            "2.16.0 on 17@kfi, 1@kfi");
    assertThat(logs.resolve("client.log"))
        .content()
        .contains("tsk 2 trmk 1", "TN_EVENT_TAG_TX_OK")
        .doesNotContain("Transaction ID");
  }

  @Test
  void badInputGetsExitTwoAndAdvice(@TempDir Path folder) throws IOException {
    Path other =
        Files.writeString(
            folder.resolve("messages"), "Nov  5 16:03:39 oss1 systemd[1]: Started.\n");
    Map<String, Console> refusals =
        Map.of(
            "lctl set_param debug=+net", Console.run("diagnose", other),
            "absent: cannot read it", Console.run("diagnose", folder.resolve("absent")),
            "write it like 17@kfi=1.5s", Console.run("diagnose", other, "--skew", "5s"));

    refusals.forEach(
        (advice, ran) -> {
          assertThat(ran.exit()).isEqualTo(2);
          assertThat(ran.err()).contains(advice);
        });
  }
}
