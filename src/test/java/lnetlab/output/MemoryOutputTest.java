package lnetlab.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.testing.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands tell of memory. */
class MemoryOutputTest {
  @TempDir Path folder;

  private String lnetlab(String command, String... args) {
    Console console =
        Console.run(
            Stream.concat(
                    Stream.of(command, "--force", "--out", folder.resolve(command)),
                    Stream.of(args))
                .toArray());
    assertThat(console.exit()).as(console.err()).isZero();
    return console.out();
  }

  private String run(String name, String... args) {
    return lnetlab(
        "run",
        Stream.concat(
                Stream.of("../scenarios/" + name + ".yaml", "--engine", "sim"), Stream.of(args))
            .toArray(String[]::new));
  }

  @Test
  void aViolationNamesTheSettingsThatPreventIt() throws IOException {
    assertThat(run("discard-under-pin"))
        .contains(
            "Prevented by the memory settings dma: odp, or dma: sva, or mapping: shared, or cache: notifier.");
    assertThat(
            Json.MAPPER
                .readTree(folder.resolve("run/result.json").toFile())
                .get("safe_with")
                .get(0))
        .hasToString("{\"dma\":\"odp\"}");
  }

  @Test
  void aSettingThatOnlyFailsTheTransferIsNoCure() {
    assertThat(
            run(
                "discard-under-pin",
                "--set",
                "processes.rank.steps.3={unmap: buffer}",
                "--set",
                "processes.rank.steps.4=",
                "--expect",
                "--set",
                "expect={violations: [stale-dma]}"))
        .contains("Under dma: odp, or dma: sva, the transfer fails instead.")
        .doesNotContain("Prevented");
  }

  @Test
  void theManualShowsTheTableThatMatrixPrints() throws IOException {
    List<String> table =
        Files.readAllLines(Path.of("../docs/memory.md")).stream()
            .dropWhile(line -> !line.startsWith("$ ./lnetlab matrix"))
            .skip(1)
            .takeWhile(line -> !line.startsWith("```"))
            .toList();
    assertThat(table).hasSize(4);
    assertThat(lnetlab("matrix", "../scenarios/cache-reused-address.yaml").lines())
        .containsSequence(table);
  }

  @Test
  void pagesWithOneFateShareALineAndAColumn() throws IOException {
    String story =
        run(
            "fork-registered-buffer",
            "--set",
            "processes.parent.steps.0.size=1MiB",
            "--set",
            "processes.parent.steps.4.page=",
            "--expect",
            "--set",
            "expect={violations: [stale-dma]}");
    assertThat(story)
        .contains(
            "parent's pages 0-255 move from F0-F255 to their copies F256-F511",
            "parent writes 2 to buffer pages 0-255, in F256-F511");
    assertThat(story.lines()).hasSizeLessThan(25);
    assertThat(folder.resolve("run/report.html"))
        .content()
        .contains("<th>F0-F255</th><th>F256-F511</th></tr>");
  }

  @Test
  void diagnoseReadsTheBadChecksumBack() throws IOException {
    assertThat(run("fork-bad-checksum", "--dk"))
        .contains("save is sent again to oss after a bad checksum")
        .doesNotContain("fixes");
    Path logs = folder.resolve("run/dk");
    assertThat(logs.resolve("oss.log"))
        .content()
        .containsOnlyOnce("BAD WRITE CHECKSUM: from 12345-10.0.0.1@o2ib");
    JsonNode incidents =
        Json.MAPPER
            .readTree(
                lnetlab(
                    "diagnose",
                    "--json",
                    logs.resolve("oss.log").toString(),
                    logs.resolve("client.log").toString()))
            .get("incidents");
    assertThat(incidents).hasSize(1);
    assertThat(incidents.get(0).get("cause").asText()).isEqualTo("bad-checksum");
    assertThat(incidents.get(0).get("nid").asText()).isEqualTo("10.0.0.1@o2ib");
  }
}
