package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import lnetlab.api.Lnetlab;
import lnetlab.io.Json;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final String TICKET = "../scenarios/lu-17271.yaml";

  @TempDir Path folder;
  private String out = "";
  private String err = "";

  private int lnetlab(String... args) {
    Console console = Console.run((Object[]) args);
    out = console.out();
    err = console.err();
    return console.exit();
  }

  private int run(String file, String... more) {
    return lnetlab(
        Stream.concat(
                Stream.of("run", file, "--engine", "sim", "--out", in("out")), Stream.of(more))
            .toArray(String[]::new));
  }

  private String in(String name) {
    return folder.resolve(name).toString();
  }

  @Test
  void aRunTellsTheStoryAndFindsTheFix() {
    assertThat(run(TICKET)).isZero();
    assertThat(out)
        .containsSubsequence(
            "VIOLATED (misdelivery, corruption)",
            "the sink of third holds the data of first",
            "The longest wait was",
            "first times out",
            "posts tag 0x10001 again",
            "Prevented by purge-peer (LU-17271, first in 2.15.61).",
            "The first modelled release that is safe is 2.15.61.");
    assertThat(out.lines().count()).isLessThan(45);
  }

  @Test
  void overridesSwitchExpectOffAndTheSeedDoesNot() {
    assertThat(run(TICKET, "--driver", "2.15.61")).isZero();
    assertThat(run(TICKET, "--force", "--driver", "2.15.60")).isOne();
    assertThat(run(TICKET, "--force", "--set", "fabric.latency=5us")).isOne();
    assertThat(run(TICKET, "--force", "--seed", "7")).isZero();
  }

  @Test
  void anUnmetExpectationIsExitOneAndAFailedJunitTest() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("s.yaml"),
            Lab.PAIR
                + "name: \"<a> & \\u0001\"\nworkload: [{id: a, op: get, from: server, to: client}]\nexpect: {operations: {a: -110}, counters: {hellos: {max: 0}}}");
    assertThat(run(file.toString(), "--junit", in("junit.xml"))).isOne();
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new File(in("junit.xml")))
                .getElementsByTagName("failure")
                .item(0)
                .getAttributes()
                .getNamedItem("message")
                .getNodeValue())
        .isEqualTo(
            "expected a to have status -110, but it has 0; expected hellos to be 0, but it is 2");
  }

  @Test
  void theSavedScenarioGivesTheSavedResult() throws IOException {
    run(TICKET, "--json", "--with", "purge-peer", "--set", "driver.timeout=100s");
    assertThat(out).isEqualTo(Files.readString(folder.resolve("out/result.json")));
    assertThat(Lnetlab.load(folder.resolve("out/scenario.yaml")).run().digest())
        .isEqualTo(Json.MAPPER.readTree(out).get("digest").asText());
    for (String line : Files.readAllLines(folder.resolve("out/history.jsonl"))) {
      assertThat(Json.MAPPER.readTree(line).get("at").isNumber()).isTrue();
    }
  }

  @Test
  void aRunNeverOverwritesUnasked() throws IOException {
    run(TICKET);
    String before = Files.readString(folder.resolve("out/result.json"));
    assertThat(run(TICKET, "--driver", "2.16")).isEqualTo(2);
    assertThat(err).contains("--force");
    assertThat(folder.resolve("out/result.json")).hasContent(before);
  }

  @Test
  void forceLeavesNothingOfTheEarlierRunAndAllOfTheUsers() throws IOException {
    run(TICKET, "--dk");
    Path notes = Files.writeString(folder.resolve("out/dk/notes.txt"), "mine");
    assertThat(run(TICKET, "--force", "--trace", "none")).isZero();
    assertThat(folder.resolve("out/dk")).isDirectoryNotContaining("glob:**.log");
    assertThat(folder.resolve("out/history.jsonl")).doesNotExist();
    assertThat(notes).hasContent("mine");
  }

  @Test
  void aUsersOwnLogIsNeitherReplacedNorRemoved() throws IOException {
    run(TICKET, "--dk");
    Path log = Files.writeString(folder.resolve("out/dk/server.log"), "from production");
    assertThat(run(TICKET, "--force", "--dk")).isEqualTo(2);
    assertThat(err).contains("server.log is in the way");
    assertThat(run(TICKET, "--force")).isZero();
    assertThat(log).hasContent("from production");
  }

  @ParameterizedTest
  @CsvSource({
    "run, scenario.yaml",
    "matrix, scenario.yaml",
    "explore, scenario.yaml",
    "up, scenario.yaml",
    "diagnose, dk/server.log"
  })
  void evenForceNeverReplacesAnInput(String command, String input) {
    run(TICKET, "--dk");
    assertThat(lnetlab(command, in("out/" + input), "--out", in("out"), "--force")).isEqualTo(2);
    assertThat(err).contains("would replace the input");
    assertThat(folder.resolve("out/" + input)).isNotEmptyFile();
  }

  @Test
  void aSettingWithNoValueRemovesThatPart() throws IOException {
    assertThat(run(TICKET, "--set", "driver.release=")).isZero();
    assertThat(out).startsWith("lu-17271 on 2.17.0");
    run(TICKET, "--force", "--set", "faults.0=");
    assertThat(Files.readString(folder.resolve("out/scenario.yaml")))
        .doesNotContain("kind: power-off")
        .contains("kind: delay");
  }

  @Test
  void aFixThatOnlyKeepsAFaultFromFiringIsSaidTo() {
    run("../scenarios/lu-17840-peer-delete.yaml");
    assertThat(out).contains("atomic-peer-delete keeps a fault from firing");
  }

  @Test
  void anOperationWhoseTriggerNeverComesIsMarked() throws IOException {
    String file =
        Files.writeString(
                folder.resolve("s.yaml"),
                Lab.PAIR
                    + """
        workload:
          - {id: a, op: get, from: server, to: client}
          - {id: b, op: get, from: server, to: client, at: {op: a, event: timed-out}}
        """)
            .toString();
    run(file);
    assertThat(out).containsPattern("b +never started");
    assertThat(folder.resolve("out/report.html")).content().contains("never started");
    lnetlab("matrix", file);
    assertThat(out).contains("safe*", "the start of b never fired");
  }

  @Test
  void anExpectationThatContradictsItselfIsRefused() throws IOException {
    String text = Lab.PAIR + "expect: {verdict: safe, violations: [corruption]}";
    assertThat(run(Files.writeString(folder.resolve("s.yaml"), text).toString())).isEqualTo(2);
    assertThat(err).contains("expect.verdict: a safe run has no violations");
  }

  @Test
  void aDeadlockIsNotBlamedOnTheDriver() throws IOException {
    assertThat(
            run(
                Files.writeString(
                        folder.resolve("s.yaml"),
                        Lab.PAIR + "processes: {p: {node: server, steps: [{lock: m}, {lock: m}]}}")
                    .toString()))
        .isOne();
    assertThat(out).contains("blocked for good").doesNotContain("fix");
    assertThat(lnetlab("explore", in("s.yaml"), "--exhaustive", "--out", in("search"))).isOne();
    assertThat(out).contains("blocked for good").doesNotContain("fix");
  }

  @Test
  void aSearchThatStopsEarlySaysSoInItsFirstLine() {
    lnetlab(
        "explore",
        "../scenarios/search/three-gets.yaml",
        "--exhaustive",
        "--driver",
        "2.16",
        "--for",
        "1ns",
        "--out",
        in("out"));
    assertThat(out.lines().findFirst().orElseThrow()).endsWith("NOT complete");
  }

  @Test
  void anUnwritableFolderIsRefusedBeforeTheRun() throws IOException {
    Files.writeString(folder.resolve("out"), "a file");
    assertThat(run(TICKET)).isEqualTo(2);
    assertThat(err).startsWith("cannot write to ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"history.jsonl", "result.json"})
  void aFullDiskGivesNoVerdictAndNoHalfWrittenResult(String name) throws IOException {
    assumeTrue(Files.exists(Path.of("/dev/full")), "needs /dev/full");
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("out")).resolve(name + ".partial"),
        Path.of("/dev/full"));
    assertThat(run(TICKET)).isEqualTo(3);
    assertThat(err).contains("cannot write", name, "There is no verdict").doesNotContain("\tat ");
    assertThat(out).isEmpty();
    assertThat(folder.resolve("out")).isEmptyDirectory();
  }

  @Test
  void moreNodesThanMemoryIsRefusedBeforeAnyJvmStarts() {
    assertThat(
            lnetlab(
                "run",
                "../scenarios/server-failover.yaml",
                "--set",
                "nodes.client.nid=2000@kfi",
                "--set",
                "nodes.client.count=50000",
                "--engine",
                "cluster",
                "--out",
                in("out")))
        .isEqualTo(2);
    assertThat(err).contains("--engine sim", "Kubernetes");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void withNoEngineASiteThatIsTooLargeRunsOnSimAndSaysSo() throws IOException {
    Path site =
        Files.writeString(
            folder.resolve("s.yaml"),
            "nodes: {cn: {nid: 1@kfi, count: 5000}}\nworkload: [{op: get, from: cn-0, to: cn-1}]");
    assertThat(lnetlab("run", site.toString(), "--trace", "none", "--out", in("out"))).isZero();
    assertThat(err).contains("Running on sim, since 5,001 JVMs");
    assertThat(out).contains("on sim");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      run nowhere.yaml                                        | nowhere.yaml: cannot read it: no such file
      run ../scenarios/lu-17271.yaml --with purge-pier        | did you mean 'purge-peer'?
      run ../scenarios/lu-17271.yaml --driver 2.14            | is not a release that lnetlab knows
      run ../scenarios/lu-17271.yaml --set fabric.latency=0   | --set 'fabric.latency=0': fabric.latency: it is zero
      run ../scenarios/lu-17271.yaml --set faults.9.by=1s     | faults has no part '9'
      validate ../scenarios/lu-17271.yaml pom.xml             | pom.xml:
      explore ../scenarios/lu-17271.yaml --shard 3/2          | --shard is I/N
      run ../scenarios/lu-17271.yaml --junit main             | main is a folder
      merge pom.xml                                           | pom.xml:1: this is not the JSON
      """)
  void badUsageIsExitTwoWithACause(String command, String cause) {
    assertThat(lnetlab(command.split(" "))).isEqualTo(2);
    assertThat(err).contains(cause).doesNotContain("\tat ");
  }

  @Test
  void theMatrixShowsTheFirstSafeReleaseTheFixesAndWhatDidNotFire() {
    assertThat(lnetlab("matrix", TICKET, "../scenarios/lu-17840-peer-delete.yaml")).isZero();
    assertThat(out)
        .containsPattern("lu-17271( +corruption, failed){2}( +safe, failed){3} +2.15.61")
        .contains(
            "Prevented by purge-peer",
            "safe, failed*",
            "the preempt at peer-remove of first never fired");
  }

  @Test
  void shardsMergeIntoTheFindingsOfOneSearchAndEachReplays() throws IOException {
    String file = "../scenarios/search/three-gets.yaml";
    assertThat(lnetlab("explore", file, "--runs", "1000", "--json", "--out", in("whole"))).isOne();
    JsonNode whole = Json.MAPPER.readTree(out);
    assertThat(whole.get("complete").asBoolean()).isFalse();
    assertThat(run(whole.at("/findings/0/scenario").asText())).isZero();
    assertThat(Path.of(whole.at("/findings/0/report").asText())).isNotEmptyFile();
    lnetlab("explore", file, "--runs", "1000", "--shard", "1/2", "--out", in("a"));
    assertThat(lnetlab("merge", in("a"), "--out", in("merged"))).isEqualTo(2);
    assertThat(err).contains("missing: 2/2");
    lnetlab("explore", file, "--runs", "1000", "--shard", "2/2", "--out", in("b"));
    assertThat(lnetlab("merge", in("a"), in("b"), "--json", "--out", in("merged"))).isOne();
    assertThat(Json.MAPPER.readTree(out).findValuesAsText("text"))
        .isEqualTo(whole.findValuesAsText("text"));
  }

  @Test
  void theFirstTagOfAFixStandsBesideItsFirstModelledRelease() throws IOException {
    run("../scenarios/lu-17841-late-request.yaml", "--json");
    JsonNode remedy = Json.MAPPER.readTree(out).at("/prevented_by/0/0");
    lnetlab("drivers", "--json");
    for (JsonNode row : List.of(remedy, Json.MAPPER.readTree(out).at("/fixes/10"))) {
      assertThat(Stream.of("fix", "first_tag", "since").map(key -> row.get(key).asText()))
          .containsExactly("session-key-in-request", "2.15.64", "2.16.0");
    }
  }

  @Test
  void driversAndTheVersionAreListed() {
    assertThat(lnetlab("drivers")).isZero();
    assertThat(out).containsPattern("purge-peer +LU-17271 +2.15.61");
    assertThat(lnetlab("--version")).isZero();
    assertThat(out).matches("lnetlab \\d+\\.\\d+\\.\\d+\\R");
  }

  @Test
  void theJavaApiVerifiesAsRunDoes() {
    Lnetlab ticket = Lnetlab.load(Path.of(TICKET));
    assertThat(ticket.verify().kinds()).contains(ViolationKind.CORRUPTION);
    assertThat(ticket.driver("2.15.61").seed(3).set("fabric.latency", "5us").verify().isSafe())
        .isTrue();
    assertThatThrownBy(() -> ticket.driver("2.15.61").without("purge-peer").verify())
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("first times out");
    assertThatThrownBy(() -> Lnetlab.parse("nodes: 3"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("scenario:1:");
  }
}
