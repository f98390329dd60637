package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import lnetlab.api.Lnetlab;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Json;
import lnetlab.io.Units;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run says what failed and why, and never drops its {@code expect} unnoticed. */
class ExplainTest {
  private static final String LOAD =
      Lab.PAIR
          + "workload: [{id: load, op: get, from: server, to: client, count: 20, every: 10s}]\n";
  private static final String CUT =
      LOAD
          + """
          faults: [{kind: partition, between: [[server], [client]], at: 25s, until: 55s}]
          expect: {counters: {failed: 0}}
          """;

  @TempDir Path folder;

  private Console run(String scenario, Object... more) throws IOException {
    Path file = Files.writeString(folder.resolve("in.yaml"), scenario);
    Stream<Object> common = Stream.of("run", file, "--engine", "sim", "--force", "--out", out(""));
    return Console.run(Stream.concat(common, Stream.of(more)).toArray());
  }

  private Path out(String name) {
    return folder.resolve("out").resolve(name);
  }

  @Test
  void failuresAreGroupedByErrnoAndByTheFaultBehindThem() {
    Result result =
        Lab.of(
                """
                nodes: {server: {nid: 17@kfi}, a: {nid: 1@kfi}, b: {nid: 2@kfi}, c: {nid: 3@kfi}}
                workload:
                  - {id: to-a, op: get, from: server, to: a, count: 3, every: 10s}
                  - {id: to-b, op: get, from: server, to: b, count: 3, every: 10s}
                  - {id: to-c, op: get, from: server, to: c, match: false}
                faults:
                  - {kind: pause, node: a, at: 5s, until: 500s}
                  - {kind: drop, op: to-b#3, packet: get-request, errno: EIO}
                  - {kind: drop, op: to-b#1, packet: read}
                """)
            .result();

    assertThat(result.errors()).isEqualTo(Map.of("-110", 2L, "-5", 1L, "-61", 1L));
    assertThat(result.failures())
        .extracting(
            group ->
                group.count() + " " + group.status() + " " + group.link() + " " + group.fault())
        .containsExactly("2 -110 DURING 0", "1 -61 null null", "1 -5 STRUCK 1");
    assertThat(result.faults())
        .extracting(fault -> fault.kind() + " " + fault.fired())
        .containsExactly("pause true", "drop true", "drop false");
  }

  @Test
  void aStallRunsFromTheFirstWorkThatWaitsToTheNextSuccess() {
    Result result = Lab.of(CUT).result();
    Result.Stall stall = result.stalls().get(0);

    assertThat(result.stalls()).hasSize(1);
    assertThat(stall.at()).isEqualByComparingTo("30");
    assertThat(stall.seconds())
        .isEqualTo(result.longestStall())
        .isBetween(new BigDecimal(25), new BigDecimal(26));
    assertThat(stall.faultOver()).isTrue();
    assertThat(stall.recovery())
        .isEqualByComparingTo(stall.recoveredAt().subtract(new BigDecimal(55)));
  }

  @Test
  void failuresInARowMakeOneStallAndWorkThatIsCutOffCountsToTheEnd() {
    String lost =
        """
        workload: [{op: get, from: server, to: client, count: 3}]
        faults: [{kind: drop, packet: get-request}]
        """;

    assertThat(Lab.of(lost).result().longestStall())
        .isBetween(new BigDecimal(180), new BigDecimal(181));
    assertThat(Lab.of(lost + "until: 50s").result().longestStall()).isEqualByComparingTo("50");
  }

  @Test
  void aFailureThatTakesNoTimeIsListedWithTheWaitForTheNextSuccess() {
    Result result =
        Lab.of(
                LOAD
                    + "faults: [{kind: fail-loc, node: server, fail_loc: FAIL_TAGGED_RECV, at: 15s, until: 45s}]")
            .result();

    assertThat(result.stalls())
        .singleElement()
        .satisfies(
            stall -> {
              assertThat(stall.at()).isEqualByComparingTo("20");
              assertThat(stall.failed()).isEqualTo(3);
              assertThat(stall.recoveredAt().intValue()).isEqualTo(50);
            });
  }

  @Test
  void aFaultHasTheSameNumberInTheSummaryTheReportAndTheJson() throws IOException {
    Console console = run(CUT);

    assertThat(Json.MAPPER.readTree(out("result.json").toFile()).at("/stalls/0/fault").toString())
        .isEqualTo("0");
    assertThat(console.out()).containsPattern("partition.* \\[0]");
    assertThat(out("report.html")).content().contains(">[0]<").doesNotContain(">[1]<");
  }

  @Test
  void theFailuresOfAViolatedRunAreListedBeforeItsStory() throws IOException {
    String late =
        Lab.PAIR
            + """
            driver: {release: 2.15.60, timeout: 125s}
            faults: [{kind: delay, op: first, packet: write, arrive_at: {op: second, event: posted}}]
            workload:
              - {id: first, at: 10s, op: get, from: server, to: client}
              - {id: second, at: 140s, op: get, from: server, to: client}
            """;

    assertThat(run(late).out()).containsSubsequence("VIOLATED", "likely cause", "first fails with");
    assertThat(
            run(late + "  - {id: aside, at: 900s, op: get, from: server, to: client, match: false}")
                .out())
        .contains("VIOLATED", "aside at 900");
    assertThat(out("report.html")).content().contains("aside at 900");
  }

  @Test
  void aLatencyKeepsItsDigits() throws IOException {
    Console console = run(LOAD + "faults: [{kind: delay, op: load#2, packet: write, by: 1h}]");

    assertThat(console.out()).contains("worst 125.0003s", "struck by delay");
  }

  @Test
  void theDrawnFaultsMakeTheSameRun() throws IOException {
    Console chaos = run(LOAD + "chaos: {max_faults: 5}", "--seed", "4", "--json");
    Scenario drawn = Scenario.load(out("drawn.yaml"));

    assertThat(drawn.chaos()).isNull();
    assertThat(drawn.faults()).hasSize(5);
    assertThat(Sim.run(drawn).result().digest()).isEqualTo(chaos.json().get("digest").asText());
  }

  @Test
  void anOverrideWarnsThatExpectIsOffAndTheOptionKeepsItOn() throws IOException {
    Console dropped = run(CUT, "--set", "fabric.retry_timeout=5s", "--json");
    Console kept =
        run(
            CUT,
            "--set",
            "fabric.retry_timeout=5s",
            "--expect",
            "--junit",
            folder.resolve("junit.xml"));

    assertThat(dropped.exit()).isZero();
    assertThat(dropped.err()).contains("switched 'expect' off");
    assertThat(dropped.json().get("warnings").toString()).contains("--expect");
    assertThat(kept.exit()).isOne();
    assertThat(kept.err()).doesNotContain("Warning");
    assertThat(folder.resolve("junit.xml"))
        .content()
        .contains("in.yaml --engine sim --seed 1 --set fabric.retry_timeout=5s --expect");
    assertThat(out("report.html"))
        .content()
        .contains("<header class=\"wrong\">", "expected failed to be 0");
    assertThat(run(CUT, "--seed", "2").err()).doesNotContain("Warning");
  }

  @Test
  void aMatrixWarnsAndKeepsExpectInTheSameWay() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("in.yaml"),
            CUT.replace(
                "{counters: {failed: 0}}", "{releases: {2.17.0: {counters: {failed: 0}}}}"));
    Console dropped = Console.run("matrix", file, "--set", "fabric.retry_timeout=5s");

    assertThat(dropped.exit()).isZero();
    assertThat(dropped.err()).contains("switched 'expect' off");
    assertThat(Console.run("matrix", file, "--set", "fabric.retry_timeout=5s", "--expect").exit())
        .isOne();
  }

  @Test
  void theJavaApiWarnsAndKeepsExpectInTheSameWay() {
    Lnetlab changed = Lnetlab.parse(CUT).set("fabric.retry_timeout", "5s").seed(2);

    assertThat(changed.verify().warnings()).anyMatch(warning -> warning.contains("'expect' off"));
    assertThatThrownBy(changed.expect()::verify).hasMessageContaining("expected failed to be 0");
  }

  @Test
  void onAnotherReleaseExpectIsWhatTheFileSaysOfThatRelease() {
    Lnetlab ticket = Lnetlab.load(Lab.CATALOGUE.resolve("lu-17271.yaml")).expect();

    assertThat(ticket.driver("2.15.61").verify().isSafe()).isTrue();
    assertThatThrownBy(ticket.with("purge-peer")::verify).hasMessageContaining("expected violated");
  }

  @Test
  void expectBoundsLatencyAndStall() {
    Lab lab = Lab.of(CUT);
    Function<String, List<String>> unmet =
        expect -> Sim.run(Lab.of(CUT.replace("counters: {failed: 0}", expect)).scenario()).unmet();

    assertThat(lab.result().totals().failed()).isZero();
    assertThat(unmet.apply("latency: {p50: 1ms, max: 26s}, longest_stall: 26s")).isEmpty();
    assertThat(unmet.apply("latency: 1s"))
        .singleElement()
        .asString()
        .startsWith("expected the worst latency to be at most 1s, but it is 25.");
    assertThat(unmet.apply("latency: {p50: 1us, p99: 1s}, longest_stall: 20s")).hasSize(3);
  }

  private Outcome shrunk(String scenario) throws IOException {
    run(scenario, "--shrink", "--trace", "none");
    return Sim.run(Scenario.load(out("shrunk.yaml")));
  }

  @Test
  void shrinkingKeepsTheViolationOrElseTheExpectationOrElseTheErrno() throws IOException {
    String noisy =
        LOAD
            + """
            faults:
              - {kind: pause, node: client, at: 5s, until: 45s}
              - {kind: drop, op: load#9, packet: get-request}
              - {kind: delay, op: load#3, by: 1ms}
            """;
    Outcome errno = shrunk(noisy);
    Outcome stall =
        shrunk(
            noisy.replace("drop, op: load#9,", "drop, errno: EIO, fail_at: 81s, op: load#9,")
                + "expect: {longest_stall: 30s, counters: {operations: 20}}");
    Outcome violation = shrunk(Files.readString(Lab.CATALOGUE.resolve("lu-17271.yaml")));

    assertThat(errno.result().errors()).isEqualTo(Map.of("-113", 1L));
    assertThat(errno.result().totals().operations()).isOne();
    assertThat(errno.result().faults()).extracting(Result.FaultRun::kind).containsExactly("drop");
    assertThat(stall.unmet())
        .singleElement()
        .asString()
        .contains("the longest stall to be at most 30s");
    assertThat(stall.result().totals().operations()).isOne();
    assertThat(stall.result().faults()).hasSize(1);
    assertThat(violation.result().kinds()).contains(ViolationKind.CORRUPTION);
    assertThat(violation.result().totals().operations()).isLessThanOrEqualTo(3);
    assertThat(run(LOAD, "--shrink").err()).contains("no shrunk.yaml");
    assertThat(out("shrunk.yaml")).doesNotExist();
  }

  @Test
  void aRateMayNameItsPeriod() {
    assertThat(Units.rate("1/720h")).isEqualTo(1.0 / (720 * 3600));
    assertThat(Units.rate("3 / 30m")).isEqualTo(Units.rate("6/h"));
    assertThatThrownBy(() -> Units.rate("1/0h")).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aCompressedHistoryHoldsTheSameLines() throws IOException {
    run(CUT);
    byte[] plain = Files.readAllBytes(out("history.jsonl"));
    run(CUT, "--trace", "gzip");

    assertThat(out("history.jsonl")).doesNotExist();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(out("history.jsonl.gz")))) {
      assertThat(in.readAllBytes()).isEqualTo(plain);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "matrix", "explore", "sweep", "merge"})
  void aJunitFileThatCannotBeWrittenIsRefusedBeforeTheRun(String command) throws IOException {
    Path file = Files.writeString(folder.resolve("in.yaml"), CUT);
    Console refused =
        Console.run(command, file, "--out", out(""), "--junit", file.resolve("junit.xml"));

    assertThat(refused.exit()).isEqualTo(Exit.BAD_INPUT);
    assertThat(refused.err()).contains("--junit cannot write");
    assertThat(out("")).doesNotExist();
  }
}
