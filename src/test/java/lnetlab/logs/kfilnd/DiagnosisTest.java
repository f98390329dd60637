package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.diagnosis.PeerSummary;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosisTest {
  private static List<String> without(List<String> lines, String text) {
    return lines.stream().filter(line -> !line.contains(text)).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "late-write, 2.15.60, MISDELIVERY, LU-17271, 2.15.61, 2.15.61",
    "late-read, 2.15.57, MISDELIVERY, LU-17271, 2.15.61, 2.15.61",
    "lost-ack-then-next-get, 2.15.60, MISDELIVERY, LU-17271, 2.15.61, 2.15.61",
    "late-request, 2.15.61, MISDELIVERY, LU-17841, 2.16.0, 2.15.64",
    "write-eagain, 2.15.61, MISDELIVERY, LU-17841, 2.16.0, 2.15.64",
    "status-before-ack, 2.15.60, LOST_STATUS, LU-17270, 2.15.61, 2.15.61",
    "data-then-lost-ack, 2.15.57, LBUG, LU-16989, 2.15.60, 2.15.58",
    "lost-ack-then-data, 2.15.57, LBUG, LU-16995, 2.15.60, 2.15.58"
  })
  void namesTheTicketAndWritesAReplayThatItsFixMakesSafe(
      String name, Release release, TnFinding.Kind kind, String ticket, Release fixed, String tag) {
    Diagnosis diagnosis = LogFixtures.diagnose(LogFixtures.run(name, release).mixed());

    assertThat(diagnosis.findings()).hasSize(1);
    LogFinding finding = diagnosis.findings().get(0);
    assertThat(finding.kind()).isEqualTo(Names.of(kind));
    assertThat(finding.remedy())
        .startsWith(ticket + ", first fixed in " + tag)
        .contains(fixed.toString());
    Reproduction replay = LogFixtures.replayOf(diagnosis).orElseThrow();
    assertThat(replay.reproduces()).isTrue();
    assertThat(replay.firstSafe()).isEqualTo(fixed);
  }

  @Test
  void aReplayKeepsTheOrderOfTwoLinesOfOneMicrosecond() {
    assertReplayReproduces(
        Lab.of(
            """
        driver: 2.15.60
        workload: [{id: a, op: get, from: server, to: client, match: false}]
        faults:
          - {kind: delay, packet: tagged-send, arrive_at: 1s}
          - {kind: delay, packet: get-request, stage: ack, arrive_at: 1.0000025s}
        """));
  }

  @Test
  void aReplayHoldsBackARequestWhoseReceiveFailedBeforeItWentOut() {
    assertReplayReproduces(Lab.file("findings/receive-error-before-request"));
  }

  @Test
  void aReplayThatDoesNotReproduceNamesNoReleaseAndNoFix() {
    byte[] log = LogFixtures.bytes(LogFixtures.run("late-write", Release.V2_15_60).mixed());
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), Release.V2_17_0))) {
      logs.read("log", new ByteArrayInputStream(log));
      Diagnosis diagnosis = logs.diagnose();

      assertThat(diagnosis.findings())
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.fix()).isNull();
                assertThat(finding.why())
                    .endsWith("Its replay does not reproduce it, so no fix is named.");
              });
      assertThat(diagnosis.replay())
          .extracting(Reproduction::reproduces, Reproduction::firstSafe)
          .containsExactly(false, null);
    }
  }

  @Test
  void anOldDriverThatNeedsALaterFixIsToldThatOne() {
    Diagnosis diagnosis =
        LogFixtures.diagnose(LogFixtures.run("late-request", Release.V2_15_60).mixed());

    assertThat(diagnosis.findings()).extracting(LogFinding::ticket).containsExactly("LU-17841");
    assertThat(diagnosis.findings().get(0).why()).contains("it takes the others up to 2.16.0 too");
  }

  private static void assertReplayReproduces(Lab lab) {
    assertThat(LogFixtures.replayOf(LogFixtures.diagnose(LogFixtures.run(lab.scenario()).mixed())))
        .hasValueSatisfying(replay -> assertThat(replay.reproduces()).isTrue());
  }

  @Test
  void oneNodesLogAloneGivesOnlyAHazard() {
    LogFixtures.Logged logged = LogFixtures.run("late-write", Release.V2_15_60);
    List<Diagnosis> alone =
        logged.linesByNode().values().stream().map(LogFixtures::diagnose).toList();

    assertThat(alone).allMatch(each -> each.findings().isEmpty());
    assertThat(alone.get(0).hazards()).extracting(LogFinding::kind).containsExactly("tag-reused");
    assertThat(alone.get(1).hazards())
        .extracting(LogFinding::kind)
        .containsExactly("late-response");
  }

  @Test
  void aLogThatStartsMidTransactionStillShowsTheLateWrite() {
    List<String> fromTheWrite =
        LogFixtures.run("late-write", Release.V2_15_60).mixed().stream()
            .filter(line -> !line.contains(":" + (Time.EPOCH_SECONDS + 10) + ".000000:"))
            .toList();
    assertThat(LogFixtures.diagnose(fromTheWrite).findings())
        .extracting(LogFinding::ticket)
        .containsExactly("LU-17271");
  }

  @Test
  void aForbiddenStepWithNoLbugIsAnIllegalTransition() {
    List<String> lines =
        LogFixtures.run("late-write", Release.V2_16_0).mixed().stream()
            .map(line -> line.replace("TN_EVENT_TAG_RX_CANCEL", "TN_EVENT_TX_OK"))
            .toList();

    assertThat(LogFixtures.gist(LogFixtures.diagnose(lines)))
        .singleElement()
        .asString()
        .contains("illegal-transition LIKELY null", "TX_OK in WAIT_TIMEOUT_TAG_COMP");
  }

  @Test
  void anLbugWithNoExplanationHasNoTicket() {
    List<String> lines =
        without(LogFixtures.run("data-then-lost-ack", Release.V2_15_57).mixed(), "Invalid");

    assertThat(LogFixtures.gist(LogFixtures.diagnose(lines)))
        .singleElement()
        .asString()
        .startsWith("lbug PROVEN null");
  }

  @Test
  void sumsUpEachPeer() {
    List<PeerSummary> peers =
        LogFixtures.diagnose(LogFixtures.run("rolling-window", Release.V2_15_60).mixed()).peers();
    PeerSummary server =
        peers.stream().filter(each -> each.node().equals("17@kfi")).findFirst().orElseThrow();

    assertThat(List.of(server.transfers(), server.timeouts(), server.errors(), server.unfinished()))
        .containsExactly(5L, 2L, 1L, 0L);
    assertThat(server.slowest())
        .extracting(each -> each.seconds().intValue())
        .containsExactly(125, 125, 0);
  }

  @Test
  void littleMemoryGivesTheSameFindings() {
    Scenario busy =
        Scenario.of(
            Document.parse(
                "busy",
                """
                driver: {release: 2.15.60, timeout: 20s}
                nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
                workload:
                  - {id: first, op: get, from: server, to: client, size: 1MiB}
                  - {id: noise, at: 1s, op: get, from: server, to: client, size: 1MiB, count: 600, every: 50ms}
                  - {id: last, at: 40s, op: get, from: server, to: client, size: 1MiB}
                faults:
                  - {kind: delay, op: first, packet: write, arrive_at: 41s}
                  - {kind: delay, op: last, packet: write, arrive_at: 42s}
                """));
    List<String> lines = LogFixtures.run(busy).mixed();
    Diagnosis roomy = LogFixtures.diagnose(lines);
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), null, 100_000))) {
      logs.read("log-0", new ByteArrayInputStream(LogFixtures.bytes(lines)));
      Diagnosis cramped = logs.diagnose();

      assertThat(LogFixtures.gist(cramped)).hasSize(1).isEqualTo(LogFixtures.gist(roomy));
      assertThat(cramped.peers()).isEqualTo(roomy.peers());
      assertThat(cramped.warnings()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("lnetlab.testing.Lab#releases")
  void findsSomethingInJustTheRecordedCasesThatAreViolated(Release release) throws IOException {
    List<String> rows = Files.readAllLines(Path.of("test/resources/cases/outcomes.tsv"));
    List<List<String>> cases =
        rows.stream()
            .map(row -> List.of(row.split("\t", -1)))
            .filter(cells -> cells.get(1).equals(release.toString()))
            .toList();

    assertThat(cases)
        .isNotEmpty()
        .allSatisfy(
            cells ->
                assertThat(
                        LogFixtures.diagnose(LogFixtures.run(cells.get(0), release).mixed())
                            .findings()
                            .isEmpty())
                    .as(cells.get(0))
                    .isEqualTo(cells.get(2).equals("safe")));
  }

  @Test
  void clocksThatDifferByMoreThanATransferAreSetRight() {
    Scenario burst =
        Scenario.of(
            Document.parse(
                "burst",
                """
                driver: {release: 2.15.60, timeout: 20s}
                nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
                workload:
                  - {id: first, op: get, from: server, to: client, size: 1MiB}
                  - {id: burst, at: 30s, op: get, from: server, to: client, size: 1MiB, count: 8}
                faults:
                  - {kind: drop, op: first, packet: write, fail_at: 100s}
                """));
    byte[] log = LogFixtures.bytes(LogFixtures.run(burst).mixed());
    Diagnosis diagnosis =
        LogFixtures.diagnose(Map.of(Nid.parse("1@kfi"), 700 * Time.MICROSECOND), log);

    assertThat(diagnosis.findings()).isEmpty();
    assertThat(diagnosis.hazards()).extracting(LogFinding::kind).containsExactly("tag-reused");
    assertThat(diagnosis.skews()).containsExactly(Map.entry("1@kfi", -700 * Time.MICROSECOND));
  }

  @Test
  void saysSoWhenTooMuchIsInDoubtToKeep() {
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), null, 4_000))) {
      logs.read(
          "log",
          new ByteArrayInputStream(
              LogFixtures.bytes(LogFixtures.run("rolling-window", Release.V2_15_60).mixed())));

      assertThat(logs.diagnose().warnings())
          .anyMatch(each -> each.startsWith("too many transfers were in doubt"));
    }
  }
}
