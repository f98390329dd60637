package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scenarios whose verdict is easy to get wrong, as a user runs them. */
class VerdictsTest {
  private static final Path INPUTS = Path.of("test/resources/faults");

  @TempDir Path folder;

  private Console lnetlab(String command, String name, String... more) {
    return Console.run(
        Stream.of(
                Stream.of(command, INPUTS.resolve(name + ".yaml"), "--force", "--out", folder),
                command.equals("run")
                    ? Stream.of("--engine", "sim", "--trace", "none")
                    : Stream.empty(),
                Stream.of(more))
            .flatMap(words -> words)
            .toArray());
  }

  private static Lab input(String name) {
    return new Lab(Scenario.load(INPUTS.resolve(name + ".yaml")));
  }

  private static String firstLine(Console console) {
    return console.out().lines().findFirst().orElse(console.err());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ends-before-tcp-delivers",
        "false-leak-healthy-tcp",
        "false-unrecovered-far-router",
        "false-unrecovered-kfi",
        "file-io-ignores-nid"
      })
  void aSiteThatWorksRaisesNoAlarm(String name) {
    Console run = lnetlab("run", name);

    assertThat(run.exit()).as(run.out()).isZero();
    assertThat(firstLine(run)).contains("no data harmed, and", "succeeded within a second");
  }

  @Test
  void aRunWaitsForTheRetransmissionOfItsLastPacket() {
    assertThat(input("ends-before-tcp-delivers").run().ends()).endsWith("last=0/right");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{kind: receive-error, op: before, at: 1s}",
        "{kind: fail-loc, node: server, fail_loc: 'FAIL_SEND|ONCE'}",
        "{kind: connection-reset, from: client, to: router, at: 50s}",
        "{kind: drop, nth: 1}",
        "{kind: drop, nth: 99999}"
      })
  void aFaultThatActsOnceOrNeverExcusesNothingLater(String other) {
    Lab lab =
        Lab.file("findings/rail-is-never-pinged")
            .set(
                "faults=[{kind: link-down, nid: 10.1.0.1@o2ib1, at: 100s, until: 110s}, "
                    + other
                    + "]");

    assertThat(lab.result().kinds()).containsExactly(ViolationKind.UNRECOVERED);
  }

  @Test
  void aSiteIsJudgedOnlyAfterAWholeRoundOfRouterChecks() {
    Lab lab =
        Lab.file("findings/rail-is-never-pinged")
            .set("workload.0.at=200s", "faults.0.at=209s", "faults.0.until=228s");

    assertThat(lab.result().kinds()).containsExactly(ViolationKind.UNRECOVERED);
    assertThat(lab.set("faults=").result().totals().virtualSeconds())
        .isGreaterThanOrEqualTo(new BigDecimal(240));
  }

  @Test
  void fileIoLeavesFromItsSource() {
    Lab.Run run =
        Lab.of(
                """
        nodes:
          client: {nids: [10.0.0.1@tcp, 10.0.0.2@tcp]}
          server: {nids: [10.0.0.3@tcp]}
        workload: [{op: write, from: client, to: server, source: 10.0.0.2@tcp, count: 4}]
        """)
            .run();

    assertThat(run.facts(LnetFact.Dispatched.class))
        .filteredOn(sent -> !sent.op().isNone())
        .extracting(sent -> sent.from().toString())
        .contains("10.0.0.2@tcp")
        .doesNotContain("10.0.0.1@tcp");
  }

  @Test
  void theResponseTimeoutTakesEffectAtASite() throws IOException {
    String text =
        Files.readString(INPUTS.resolve("settings-do-nothing.yaml"))
            .replaceFirst("fabric: .*\n", "");

    assertThat(Lab.of(text).result().latency().max()).isBetween(BigDecimal.TEN, new BigDecimal(15));
    assertThat(Lab.of(text).set("driver=").result().latency().max())
        .isGreaterThan(new BigDecimal(150));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      run     | settings-do-nothing            |                                 | :2: fabric.links.0: no packet can take
      run     | impossible-parameters          |                                 | :1: lnet.lnet_transaction_timeout: LNet refuses
      run     | nothing-ran-passes             |                                 | :1: until: the run ends at 5s
      sweep   | nothing-ran-passes             | --expect                        | :1: until: the run ends at 5s
      matrix  | nothing-ran-passes             |                                 | :1: until: the run ends at 5s
      explore | nothing-ran-passes             | --exhaustive --require-complete | :1: until: the run ends at 5s
      explore | explore-with-no-possible-fault | --runs 50                       | :3: chaos: no fault can strike
      explore | explore-never-ends             | --for 1ns                       | before any run had ended
      explore | against-itself | --with forward-to-healthier-ni --against 2.17.0 | the scenario's own driver
      """)
  void whatCouldShowNothingIsRefusedWithItsCause(
      String command, String name, String options, String cause) {
    Console console = lnetlab(command, name, options == null ? new String[0] : options.split(" "));

    assertThat(console.exit()).as(console.out()).isEqualTo(2);
    assertThat(console.err()).contains(cause);
    assertThat(console.out()).isEmpty();
  }

  @Test
  void aWorkloadWhoseNodeStaysOffMeetsNoExpectationButNoWorkloadRuns() {
    Console expecting =
        lnetlab(
            "run",
            "junit-overwrites-input",
            "--expect",
            "--set",
            "expect={verdict: safe}",
            "--set",
            "faults=[{kind: power-off, node: server}]");
    Console off =
        lnetlab(
            "run", "junit-overwrites-input", "--set", "faults=[{kind: power-off, node: server}]");
    Console none = lnetlab("run", "junit-overwrites-input", "--set", "workload=");

    assertThat(expecting.exit()).isEqualTo(2);
    assertThat(expecting.err()).contains("no operation started");
    assertThat(firstLine(off)).endsWith("no operation ran");
    assertThat(off.out()).contains("Warning: no operation started");
    assertThat(none.exit()).isZero();
    assertThat(firstLine(none)).endsWith("no operation ran");
  }

  @Test
  void aSearchWarnsFirstOfAWorkloadThatFailsWithNoFault() {
    assertThat(lnetlab("explore", "explore-on-dead-site", "--runs", "50").err())
        .startsWith("Warning: every operation fails even with no fault");
  }

  @Test
  void aSearchEndsAlthoughAScheduleLoopsForEver() throws IOException {
    JsonNode found = lnetlab("explore", "explore-never-ends", "--runs", "2000", "--json").json();

    assertThat(found.get("runs").asInt()).isEqualTo(2000);
    assertThat(found.get("findings")).isNotEmpty();
  }

  @Test
  void theVerdictComesBeforeTheSearchForFixesWhichCanBeSkipped() throws IOException {
    List<String> fewWithTwoRails =
        List.of(
            "--set",
            "nodes.client.count=3",
            "--set",
            "nodes.client.nids=[10.1.0.1@o2ib1, 10.1.1.1@o2ib1]",
            "--set",
            "faults.0.nid=10.1.0.1@o2ib1");
    String[] skipping =
        Stream.concat(fewWithTwoRails.stream(), Stream.of("--no-fixes")).toArray(String[]::new);

    assertThat(
            lnetlab("run", "slow-verdict-500-clients", fewWithTwoRails.toArray(String[]::new))
                .out())
        .containsSubsequence("VIOLATED (unrecovered)", "prevents it");
    assertThat(lnetlab("run", "slow-verdict-500-clients", skipping).out())
        .contains("VIOLATED (unrecovered)")
        .doesNotContain("prevents it");
  }

  @Test
  void failedOperationsAreToldInTheFirstLineTheBannerAndJunit() {
    Path junit = folder.resolve("junit.xml");
    String words = "no data harmed, but a client was evicted and 29 of 30 operations never ended";

    Console run = lnetlab("run", "all-routers-dead", "--junit", junit.toString());

    assertThat(run.exit()).isZero();
    assertThat(firstLine(run)).endsWith(words);
    assertThat(junit).content().contains(words);
    assertThat(folder.resolve("result.json")).content().containsPattern("\"impact\" *: \"failed\"");
    assertThat(folder.resolve("report.html"))
        .content()
        .containsIgnoringCase(words)
        .contains("<header class=\"wrong\"");
    assertThat(firstLine(lnetlab("matrix", "all-routers-dead")))
        .contains("no data harmed", "operations never ended");
    assertThat(firstLine(lnetlab("sweep", "all-routers-dead", "--seeds", "1-2")))
        .contains("no data harmed", "58 of 60 operations never ended");
  }

  @ParameterizedTest
  @CsvSource({"none, 1", "delayed, 0", "failed, 0"})
  void expectNamesTheWorstImpactThatIsAllowed(String allowed, int exit) {
    assertThat(
            lnetlab(
                    "run",
                    "reboot-stall-hidden",
                    "--set",
                    "expect={impact: " + allowed + "}",
                    "--expect")
                .exit())
        .isEqualTo(exit);
  }

  @Test
  void theLongestWaitStandsBesideTheStallThatHidesIt() throws IOException {
    assertThat(lnetlab("run", "reboot-stall-hidden").out())
        .containsPattern("longest wait was 21\\.\\d+s, .* longest stall 9\\.\\d+s");
    JsonNode cell = lnetlab("sweep", "reboot-stall-hidden", "--json").json().at("/cells/0");
    assertThat(cell.get("impact").asText()).isEqualTo("delayed");
    assertThat(cell.at("/spread/longest_wait/max").asDouble()).isBetween(21.0, 22.0);
    assertThat(cell.get("rpc_timeouts").asInt()).isPositive();
  }

  @Test
  void unfinishedOperationsCountAgainstExpect() {
    Result result = input("unfinished-pass").result();
    Console run = lnetlab("run", "unfinished-pass");

    assertThat(result.totals().unfinished()).isEqualTo(59);
    assertThat(result.latency().max()).isEqualByComparingTo("585");
    assertThat(run.exit()).isOne();
    assertThat(firstLine(run)).endsWith("59 of 60 operations never ended");
    assertThat(run.out().lines().reduce((earlier, later) -> later).orElseThrow())
        .contains("NOT", "failed", "latency");
    assertThat(lnetlab("sweep", "unfinished-pass", "--expect").exit()).isOne();
  }

  @Test
  void aSingleOperationHasItsSeconds() {
    Result result =
        input("unfinished-pass")
            .set(
                "workload=[{id: a, op: get, from: cn, to: oss, at: 10s}, {id: b, op: write, from: cn, to: oss, at: 505s}]")
            .result();

    assertThat(result.operation("a").seconds()).isPositive().isLessThan(BigDecimal.ONE);
    assertThat(result.operation("b").status()).isNull();
    assertThat(result.operation("b").seconds()).isEqualByComparingTo("100");
  }

  @Test
  void verdictAndImpactAreSeparate() {
    Result old = input("leaf-verdict").result();

    assertThat(old.isSafe()).isTrue();
    assertThat(old.impact()).isEqualTo(Impact.DELAYED);
    assertThat(
            firstLine(
                lnetlab(
                    "run",
                    "leaf-verdict",
                    "--driver",
                    "2.17.0",
                    "--no-fixes",
                    "--set",
                    "workload.0.count=1")))
        .contains(
            "VIOLATED (unrecovered), with a working path left out of use, but all",
            "succeeded within a second");
  }

  @Test
  void aDeadlockOnRouterBuffersIsNamed() {
    assertThat(input("two-routers-deadlock-unexplained").result().failures())
        .extracting(Result.Failure::count, Result.Failure::deadlock)
        .containsExactly(tuple(16L, true));
    assertThat(lnetlab("run", "two-routers-deadlock-unexplained").out())
        .contains("a deadlock on router buffers begins")
        .doesNotContain("no fault");
  }

  @Test
  void theStoryFollowsTheWorstHitNodeAndThePictureCountsWhatWasStruck() {
    Console run = lnetlab("run", "picture-all-routers-off");

    assertThat(run.out())
        .containsSubsequence("The longest wait", "l/login-", "starts, a READ")
        .doesNotContain("starts, a WRITE");
    assertThat(folder.resolve("report.html")).content().contains("power-off [0] on 1 of 7");
  }
}
