package lnetlab.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.io.Json;
import lnetlab.result.Result;
import lnetlab.testing.Lab;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Command lines that were run in turn on real nodes with 2.17.0. The recordings are not in this
 * repository.
 */
class RecordedLinesTest {
  private static final Path RECORDED = Path.of("../../shared/lnet/generated/outputs");

  /** The real tool refuses these too, and a scenario does so when it is read. */
  private static final Set<String> REFUSED = Set.of("14", "15", "36", "47");

  /** The manual lists them. */
  private static final Set<String> DIFFERENT = Set.of("77", "90");

  private static final String SITE =
      """
      lnet: {lnet_transaction_timeout: 10}
      nodes:
        a: {nids: [10.0.1.1@tcp1, 10.0.1.2@tcp1, 10.0.3.1@tcp3], routes: [{net: tcp2, gateway: r1}]}
        r1:
          nids: [10.0.1.11@tcp1, 10.0.2.11@tcp2]
          forwarding: true
          lnet: {tiny_router_buffers: 512, small_router_buffers: 4096, large_router_buffers: 256}
        b: {nids: [10.0.2.3@tcp2, 10.0.2.4@tcp2], routes: [{net: tcp1, gateway: r1}]}
      commands:
        - {node: a, run: lnetctl net del --net tcp3}
      """;

  private record Recorded(String number, String node, String line, int exit, String printed) {
    /** Standard output counts, or standard error if there is none. */
    static Recorded read(Path file) throws IOException {
      String[] parts = Files.readString(file).split("(?m)^# std(out|err)\n", -1);
      List<String> head = parts[0].lines().toList();
      return new Recorded(
          file.getFileName().toString().substring(0, 2),
          head.get(0).substring("# node ".length()),
          head.get(1).substring("$ ".length()),
          Integer.parseInt(head.get(2).substring("# exit ".length())),
          parts.length > 1 ? parts[1] : "");
    }

    /** A result has several documents as one, with their lists joined. */
    String expected() throws IOException {
      if (printed.isEmpty() || line.startsWith("lctl")) {
        return printed.isEmpty() ? "null" : Json.MAPPER.writeValueAsString(printed);
      }
      return new YAMLMapper()
          .readTree(printed.replace("...\n---\nadd:\n", ""))
          .toString()
          .replace("\"\"", "null");
    }
  }

  @Test
  void eachLineGivesTheRealOutputAndExitCode() throws IOException {
    assumeTrue(Files.isDirectory(RECORDED), "the recorded outputs are not here");
    List<Recorded> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(RECORDED)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".txt")).sorted().toList()) {
        lines.add(Recorded.read(file));
      }
    }
    lines.stream()
        .filter(each -> REFUSED.contains(each.number()))
        .forEach(
            each ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> CommandLine.parse(each.line())));
    lines.removeIf(each -> REFUSED.contains(each.number()));
    Result result =
        Lab.of(
                SITE
                    + lines.stream()
                        .map(
                            each ->
                                "  - {id: n%s, at: %dms, node: %s, run: '%s'}\n"
                                    .formatted(
                                        each.number(),
                                        3_000 + 500 * lines.indexOf(each),
                                        each.node(),
                                        each.line()))
                        .collect(Collectors.joining()))
            .result();
    SoftAssertions softly = new SoftAssertions();
    for (Recorded each : lines) {
      Result.CommandRun run = result.command("n" + each.number());
      softly.assertThat(run.exit()).as(each.line()).isEqualTo(each.exit());
      if (!DIFFERENT.contains(each.number())) {
        softly
            .assertThat(Json.MAPPER.writeValueAsString(run.output()))
            .as(each.line())
            .isEqualTo(each.expected());
      }
    }
    softly.assertAll();
    assertThat(lines).hasSize(92);
  }
}
