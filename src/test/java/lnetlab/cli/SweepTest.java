package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.api.Lnetlab;
import lnetlab.result.Result;
import lnetlab.result.SweepResult;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
  private static final String CHAOS =
      Lab.PAIR
          + """
          workload: [{id: load, op: get, from: server, to: client, count: 8, every: 5s}]
          chaos: {max_faults: 2}
          expect: {counters: {failed: 0}}
          """;
  private static final String LOST =
      Lab.PAIR
          + """
          workload: [{id: one, op: get, from: server, to: client}]
          faults: [{kind: drop, packet: get-request}]
          """;

  @TempDir Path folder;
  private int folders;

  private Path save(String text) throws IOException {
    return Files.writeString(folder.resolve("it's.yaml"), text);
  }

  private Console lnetlab(Object... args) {
    Stream<Object> out = Stream.of("--out", folder.resolve("out" + ++folders));
    return Console.run(Stream.concat(Stream.of(args), out).toArray());
  }

  @Test
  void aCellHasTheFiguresOfItsRunsMadeOneByOne() {
    int seeds = Integer.getInteger("sweep.seeds", 12);
    Lnetlab lab = Lnetlab.parse(CHAOS);
    SweepResult sweep =
        lab.sweep().seeds(1, seeds).vary("fabric.retry_timeout", "5s", "60s").threads(3).run();

    assertThat(sweep.cells()).hasSize(2);
    for (SweepResult.Cell cell : sweep.cells()) {
      Lnetlab set = lab.set("fabric.retry_timeout", cell.settings().get("fabric.retry_timeout"));
      List<Result> runs =
          IntStream.rangeClosed(1, seeds).mapToObj(seed -> set.seed(seed).run()).toList();
      Map<String, Long> errors = new HashMap<>();
      runs.forEach(
          run -> run.errors().forEach((status, count) -> errors.merge(status, count, Long::sum)));

      assertThat(cell.runs()).isEqualTo(seeds);
      assertThat(cell.violated()).isEqualTo(runs.stream().filter(run -> !run.isSafe()).count());
      assertThat(cell.operations())
          .isEqualTo(runs.stream().mapToLong(run -> run.totals().operations()).sum());
      assertThat(cell.failed())
          .isPositive()
          .isEqualTo(runs.stream().mapToLong(run -> run.totals().failed()).sum());
      assertThat(cell.errors()).isEqualTo(errors);
      assertThat(cell.latency().max())
          .isEqualTo(Collections.max(runs.stream().map(run -> run.latency().max()).toList()));
      assertThat(cell.longestStall())
          .isEqualTo(Collections.max(runs.stream().map(Result::longestStall).toList()));
      assertThat(cell.spread().longestStall().min())
          .isEqualTo(Collections.min(runs.stream().map(Result::longestStall).toList()));
      assertThat(set.seed(cell.worst().seed()).run().totals().failed())
          .isEqualTo(cell.spread().failed().max().longValue());
    }
    assertThat(lab.seed(5).sweep().run().cells().get(0).latency())
        .isEqualTo(lab.seed(5).run().latency());
  }

  @Test
  void theWorstRunIsAFileThatRepeatsIt() throws IOException {
    JsonNode worst =
        lnetlab("sweep", save(CHAOS), "--seeds", "1-6", "--vary", "fabric.latency=5us", "--json")
            .json()
            .at("/cells/0/worst");

    assertThat(
            lnetlab("run", worst.get("scenario").asText(), "--engine", "sim", "--json")
                .json()
                .get("digest")
                .asText())
        .isEqualTo(
            Lnetlab.parse(CHAOS)
                .set("fabric.latency", "5us")
                .seed(worst.get("seed").asLong())
                .run()
                .digest());
  }

  private Console sweepOfTwoCells(Path file, Object... more) {
    Stream<Object> common =
        Stream.of(
            "sweep",
            file,
            "--seeds",
            "2,4-6",
            "--vary",
            "driver=2.16.0,2.17.0",
            "--expect",
            "--json");
    return lnetlab(Stream.concat(common, Stream.of(more)).toArray());
  }

  private static JsonNode withoutFiles(JsonNode sweep) {
    sweep.get("cells").forEach(cell -> ((ObjectNode) cell.get("worst")).remove("scenario"));
    return sweep;
  }

  @Test
  void shardsMergeIntoTheWholeFromFoldersAndFromStandardInput() throws IOException {
    Path file = save(CHAOS);
    String printed =
        IntStream.range(0, 5)
            .mapToObj(i -> sweepOfTwoCells(file, "--shard", i + "/5").out())
            .collect(Collectors.joining());
    Console whole = sweepOfTwoCells(file);
    Console other = sweepOfTwoCells(file, "--shard", "5/5", "--set", "fabric.latency=1us");
    Files.delete(file);
    InputStream usual = System.in;
    System.setIn(new ByteArrayInputStream(printed.getBytes(StandardCharsets.UTF_8)));
    try {
      Console merged = lnetlab("merge", "-", "--json");
      assertThat(merged.exit()).isEqualTo(whole.exit()).isOne();
      assertThat(withoutFiles(merged.json())).isEqualTo(withoutFiles(whole.json()));
    } finally {
      System.setIn(usual);
    }

    assertThat(lnetlab("merge", folder.resolve("out2"), folder.resolve("out3")).err())
        .contains("missing: 3/5, 4/5, 5/5 (or 0/5)");
    assertThat(
            lnetlab(
                    "merge",
                    folder.resolve("out2"),
                    Files.writeString(folder.resolve("x.json"), other.out()))
                .err())
        .contains("different sweeps");
    assertThat(lnetlab("merge", folder.resolve("out6")).err()).contains("not the result of");
  }

  @Test
  void failuresFailASweepOnlyUnderExpect() throws IOException {
    Path file = save(LOST + "expect: {counters: {failed: 0}}");
    Path junit = folder.resolve("junit.xml");
    Console plain = lnetlab("sweep", file, "--seeds", "3-4");
    Console strict =
        lnetlab(
            "sweep",
            file,
            "--seeds",
            "3-4",
            "--vary",
            "faults=[]  ,[{kind: drop, op: one}]",
            "--expect",
            "--junit",
            junit);

    assertThat(plain.exit()).isZero();
    assertThat(plain.out()).contains("Warning: 'expect' is off");
    assertThat(strict.exit()).isOne();
    assertThat(strict.out())
        .contains(
            "2 of 4 operations failed; 2 runs NOT as expected",
            "expected failed to be 0, but it is 1");
    assertThat(junit)
        .content()
        .contains(
            "tests=\"2\" failures=\"1\"",
            "it'\\''s.yaml' --engine sim --seed 3 --set 'faults=[{kind: drop, op: one}]' --expect");
    assertThat(folder.resolve("out2/report.html")).content().contains("<header class=\"wrong\">");
  }

  @Test
  void aViolatedRunFailsTheSweep() {
    assertThatThrownBy(
            Lnetlab.load(Lab.CATALOGUE.resolve("lu-17271.yaml"))
                    .sweep()
                    .vary("driver.release", "2.15.60", "2.15.61")
                ::verify)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("1 of 2 runs VIOLATED", "misdelivery, corruption");
  }

  @Test
  void itSaysWhenAResultHangsOnTheHardwareAndWhenASettingDoesNothing() {
    SweepResult retried = Lnetlab.parse(LOST).sweep().vary("files.resends", "1", "2").run();
    SweepResult timedOut =
        Lnetlab.parse(LOST).set("faults.0", "{kind: delay, packet: write, by: 1h}").sweep().run();

    assertThat(retried.assumptions())
        .extracting(SweepResult.Assumption::path)
        .containsExactly("fabric.retry_timeout");
    assertThat(retried.warnings()).containsExactly("files.resends made no difference to any run");
    assertThat(timedOut.cells().get(0).failed()).isOne();
    assertThat(timedOut.assumptions()).isEmpty();
  }

  @Test
  void valuesStayTextInASpreadsheetAndInThePage() throws IOException {
    lnetlab("sweep", save(LOST), "--vary", "name==1+1,'a,\"<script>',+x");
    List<Map<String, String>> rows =
        new CsvMapper()
            .readerForMapOf(String.class)
            .with(CsvSchema.emptySchema().withHeader())
            .<Map<String, String>>readValues(folder.resolve("out1/sweep.csv").toFile())
            .readAll();

    assertThat(rows)
        .extracting(row -> row.get("name"))
        .containsExactly("'=1+1", "'a,\"<script>'", "'+x");
    assertThat(rows).extracting(row -> row.get("failed")).containsOnly("1");
    assertThat(folder.resolve("out1/report.html"))
        .content()
        .contains("&lt;script&gt;")
        .doesNotContain("<script");
  }

  @Test
  void theManualGoesFromTwoConfigurationFilesToAPlotOfStall() throws IOException {
    Path files = Lab.CATALOGUE.resolve("import");
    lnetlab(
        "import",
        "client=" + files.resolve("client.conf"),
        "server=" + files.resolve("server.conf"),
        "--address",
        "client=10.1.0.20");
    JsonNode cells =
        lnetlab(
                "sweep",
                folder.resolve("out1/scenario.yaml"),
                "--seeds",
                "11-20",
                "--json",
                "--set",
                "workload.0.every=",
                "--set",
                "chaos={kinds: [power-off], nodes: [router-1], max_faults: 1, at: 5.002s, until: 5.004s}",
                "--vary",
                "lnet.lnet_transaction_timeout=10,150")
            .json()
            .get("cells");

    assertThat(cells.at("/1/longest_stall").asDouble()).isGreaterThan(150);
    assertThat(cells.at("/0/longest_stall").asDouble()).isBetween(10.0, 60.0);
    assertThat(folder.resolve("out2/report.html"))
        .content()
        .contains("Longest stall of a run", "class=\"median\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --seeds 5-1                                  | out of range
          --seeds 1-5,3                                | seed 3 is named twice
          --seeds many                                 | not a seed or a range
          --seeds 0-9223372036854775807                | at most 1,000,000,000 seeds
          --seeds 1-2 --seed 3                         | keep one
          --vary fabric.latency                        | write PATH=VALUE,VALUE
          --vary fabric.latency=1us,soon               | --vary 'fabric.latency=soon'
          --vary fabric.latency=1us,1us                | given twice
          --vary seed=1,2                              | --seeds
          --vary driver.release=2.16.0 --driver 2.17.0 | another option sets that too
          --shard 3/2                                  | I/N
          --junit /dev/null/junit.xml                  | --junit cannot write
          """)
  void badOptionsAreRefusedBeforeAnyRun(String options, String message) throws IOException {
    Console refused =
        lnetlab(
            Stream.concat(Stream.of("sweep", save(LOST)), Stream.of(options.split(" "))).toArray());

    assertThat(refused.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(refused.err()).contains(message);
    assertThat(folder.resolve("out1")).doesNotExist();
  }
}
