package lnetlab.logs.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Diagnosed;
import lnetlab.testing.Lab;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentsTest {
  private static final String ROUTE_DOWN =
      "LNetError: 7:0:(lib-lnet.h:1:lnet_set_route_aliveness()) route to o2ib through 10.1.0.1@tcp has gone from up to down\n";

  private static String stalled(String nid) {
    return "LNetError: 7:0:(o2iblnd_cb.c:1:kiblnd_check_conns()) Timed out RDMA with "
        + nid
        + " (52): c: 6, oc: 0, rc: 8\n";
  }

  private static String slowReply(String nid) {
    return "Lustre: 9:0:(client.c:1:ptlrpc_expire_one_request()) @@@ Request sent has timed out for slow reply: [sent 1/real 1]  req@ffff x1/t0(0) o4->fs-OST0001-osc-ffff@"
        + nid
        + ":6/4 lens 488/448 e 0\n";
  }

  private static String dk(String mask, String cpu, String text) {
    return "00000400:"
        + mask
        + ":"
        + cpu
        + ":1700000000.000001:0:7:0:(lib-move.c:1:lnet_send()) "
        + text
        + "\n";
  }

  private static List<Incident> incidentsOf(String log) {
    return Diagnosed.of(log).incidents().listed();
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/field/messages.tsv", delimiter = '\t', numLinesToSkip = 1)
  void eachMessageAloneGivesItsCauseAndNid(String cause, @Nullable String nid, String message) {
    assertThat(incidentsOf(message))
        .extracting(each -> Names.of(each.cause()), Incident::nid)
        .containsExactly(tuple(cause, nid));
  }

  @Test
  void aRouteThatWentDownComesBeforeTheHundredTimeoutsBehindIt() {
    String log = ("[ 90.1] " + slowReply("10.0.0.9@o2ib")).repeat(100) + "[120.5] " + ROUTE_DOWN;

    assertThat(incidentsOf(log))
        .extracting(Incident::cause, Incident::nid, Incident::count, Incident::follows)
        .containsExactly(
            tuple(Cause.ROUTER_DOWN, "10.1.0.1@tcp", 1L, null),
            tuple(Cause.RESPONSE_TIMEOUT, "10.0.0.9@o2ib", 100L, 0));
  }

  @Test
  void aTimeoutOfAnotherDayIsNotPutDownToTheRoute() {
    String log =
        "May  1 10:00:00 cn1 kernel: "
            + slowReply("10.0.0.9@o2ib")
            + "May  3 10:00:00 cn1 kernel: "
            + ROUTE_DOWN;

    assertThat(incidentsOf(log)).extracting(Incident::follows).containsExactly(null, null);
  }

  @Test
  void skippedMessagesCountForTheirOwnCallSiteAndNode() {
    String skipped =
        "LNetError: 7:0:(o2iblnd_cb.c:1:kiblnd_check_conns()) Skipped 40 previous similar messages\n";
    String log =
        "a: "
            + stalled("10.0.0.1@o2ib")
            + "b: "
            + stalled("10.0.0.2@o2ib")
            + "a: "
            + slowReply("10.0.0.3@o2ib")
            + "a: "
            + skipped;

    assertThat(incidentsOf(log)).extracting(Incident::count).containsExactly(41L, 1L, 1L);
  }

  @Test
  void thePeerThatMostNodesLostComesFirst() {
    String log =
        "cn1: "
            + stalled("10.0.0.1@o2ib")
            + "cn1: "
            + stalled("10.0.0.2@o2ib")
            + "cn2: "
            + stalled("10.0.0.2@o2ib");

    assertThat(Diagnosed.of(log).incidents().shared())
        .containsExactly("2 nodes point at the same NID, 10.0.0.2@o2ib: cn1, cn2.");
  }

  @Test
  void manyPeersOfOneNetPointAtTheRail() {
    String log =
        IntStream.range(1, 7)
            .mapToObj(n -> "cn" + n + ": " + stalled("10.0.0." + n + "@o2ib1"))
            .collect(Collectors.joining());

    assertThat(Diagnosed.of(log).incidents().shared())
        .singleElement()
        .asString()
        .contains("Suspect the rail o2ib1");
    assertThat(Diagnosed.of(log.replaceAll("cn\\d", "cn1")).incidents().shared())
        .singleElement()
        .asString()
        .contains("own link to o2ib1");
  }

  @Test
  void syslogWithNoYearRunsOnIntoJanuary() {
    String log =
        "Dec 31 23:59:58 cn1 kernel: " + ROUTE_DOWN + "Jan  1 00:00:03 cn1 kernel: " + ROUTE_DOWN;

    assertThat(incidentsOf(log).get(0).span().describe())
        .isEqualTo("Dec 31 23:59:58 to Jan 1 00:00:03");
  }

  @Test
  void overlappingFilesOfOneHostCountOnce() {
    String log = "May  3 10:00:00 cn1 kernel: " + ROUTE_DOWN;

    assertThat(Diagnosed.of(Map.of("a", log, "b", log)).incidents().listed())
        .extracting(Incident::count)
        .containsExactly(1L);
  }

  @Test
  void eachAssertionWithItsLbugAndFramesIsOneFinding() {
    String halt =
        """
        HOST: [5.1] LustreError: 7:0:(a.c:1:osc_put()) ASSERTION( refs > 0 ) failed:
        HOST: [5.2] LustreError: 7:0:(a.c:1:osc_put()) LBUG
        HOST: [5.3]  [<ffffffffc0a5c87c>] lbug_with_loc+0x4c/0xa0 [libcfs]
        HOST: [5.4]  [<ffffffffc0a5c87d>] osc_put+0x4c/0xa0 [osc]
        """;
    Diagnosis diagnosis = Diagnosed.of(halt.replace("HOST", "cn1") + halt.replace("HOST", "cn2"));

    assertThat(diagnosis.verdict()).isEqualTo("2 findings (lbug)");
    assertThat(diagnosis.findings()).allSatisfy(finding -> assertThat(finding.lines()).hasSize(4));
  }

  @Test
  void syslogdsCopyOfAnLbugIsNoSecondFinding() {
    String lbug = "LustreError: 7:0:(a.c:1:osc_put()) LBUG\n";
    String log =
        "May 14 11:26:40 oss1 kernel: "
            + lbug
            + "\nMessage from syslogd@oss1 at May 14 11:26:40 ...\n kernel:"
            + lbug;

    assertThat(Diagnosed.of(log).verdict()).isEqualTo("1 finding (lbug)");
  }

  @Test
  void aFileWithNoLustreLinesIsAWarningUnlessItIsTheOnlyOne() {
    assertThat(Diagnosed.of(Map.of("a", ROUTE_DOWN, "b", "hello")).warnings())
        .containsExactly("b: no Lustre lines among its 1 line");
    assertThatThrownBy(() -> Diagnosed.of("hello"))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("log: no Lustre lines");
  }

  @Test
  void aBinaryDumpIsRefusedButTheZerosOfACrashAreNot() {
    assertThatThrownBy(() -> Diagnosed.of("z\0\0\0\1\0\0\0" + ROUTE_DOWN))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("lctl debug_file");
    assertThatThrownBy(() -> Diagnosed.of("\n\1\0\0" + ROUTE_DOWN)).isInstanceOf(BadInput.class);
    assertThat(incidentsOf("\0".repeat(900) + ROUTE_DOWN)).hasSize(1);
  }

  @Test
  void nothingIsFoundOnlyWhereTheLogsCouldHaveShownIt() {
    String whole = dk("00000200", "0.0F", "all is well");

    assertThat(Diagnosed.of(Map.of("a", whole, "b", whole)).verdict()).isEqualTo("nothing found");
    Map.of(
            "One side is missing", Map.of("a", whole),
            "net debugging off", Map.of("a", whole, "b", dk("00000400", "0.0F", "a warning")),
            "console output", Map.of("a", whole, "b", "LNet: Using FastReg for registration"),
            "the ring buffer wrapped",
                Map.of("a", whole, "b", whole + dk("00000200", "1.0", "all is well")))
        .forEach(
            (spot, files) -> {
              Diagnosis diagnosis = Diagnosed.of(files);
              assertThat(diagnosis.verdict()).startsWith("no errors seen");
              assertThat(diagnosis.blindSpots()).singleElement().asString().contains(spot);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "route to kfi through 10.1.0.1@tcp has gone from up to down",
    "route to o2ib1 through 10.1.0.1@o2ib1 has gone from up to down",
    "route to tcp65535 through 10.1.0.1@tcp65535 has gone from up to down",
    "Timed out tx for 10.1.0.1@o2ib: 3 seconds",
    "Fatal device error for NI 10.1.0.1@o2ib",
    "Response timed out: md = ffff: nid = 7@kfi"
  })
  void anIncidentsScenarioRunsSafeAndGivesItAgain(String message) {
    Reproduction replay = Diagnosed.of("LNetError: " + message).withIncidentReplay(null).replay();

    assertThat(replay).isNotNull();
    assertThat(replay.reproduces()).isTrue();
    assertThat(Sim.run(Scenario.of(Document.parse("s", replay.scenario().toYaml()))).result())
        .matches(result -> result.isSafe() && result.totals().failed() > 0);
  }

  @Test
  void aRouterThatBothItsSidesMissHasAScenarioWithBothItsNets() {
    Reproduction replay =
        Diagnosed.run(Lab.file("sites/router-dies").scenario())
            .diagnosis()
            .withIncidentReplay(null)
            .replay();

    assertThat(replay).isNotNull();
    assertThat(replay.reproduces()).isTrue();
    assertThat(replay.scenario().toYaml()).contains("10.0.1.1@o2ib1", "10.0.1.8@o2ib1", "@o2ib2");
  }

  @Test
  void ofTheNetsBehindARouterTheScenarioTakesOneThatIsModelled() {
    Diagnosis diagnosis = Diagnosed.of(ROUTE_DOWN.replace("to o2ib", "to gni") + ROUTE_DOWN);

    assertThat(diagnosis.withIncidentReplay(null).replay()).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          something new went wrong                                   | ' for incident 1: it names no NID'
          7:0:(lib-move.c:1:lnet_send()) LBUG                        | ': no finding can be replayed'
          """)
  void whereNoScenarioCanBeMadeAWarningSaysWhy(String message, String why) {
    Diagnosis diagnosis = Diagnosed.of("LNetError: " + message).withIncidentReplay(null);

    assertThat(diagnosis.replay()).isNull();
    assertThat(diagnosis.warnings())
        .singleElement()
        .asString()
        .startsWith("no scenario.yaml is written" + why);
  }

  @Test
  void theListOfIncidentsHasALimitAndSaysSo() {
    Diagnosis diagnosis =
        Diagnosed.of(
            IntStream.range(0, 600)
                .mapToObj(n -> stalled(n + "@gni"))
                .collect(Collectors.joining()));

    assertThat(diagnosis.incidents().listed()).hasSize(500);
    assertThat(diagnosis.warnings()).containsExactly("the list leaves out the last 100 incidents");
  }
}
