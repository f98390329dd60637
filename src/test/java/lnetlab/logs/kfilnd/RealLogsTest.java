package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.release.Release;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import org.junit.jupiter.api.Test;

/** The logs of the real driver. These skip where the logs are absent. */
class RealLogsTest {
  private static Diagnosis diagnose(Path log) throws IOException {
    return LogFixtures.diagnose(Map.of(), Files.readAllBytes(log));
  }

  @Test
  void theTicketsLogGivesBothMisappliedResponses() throws IOException {
    List<LogFinding> findings = diagnose(LogFixtures.shared("logs/lu-17271.log")).findings();

    assertThat(findings)
        .hasSize(2)
        .allMatch(each -> each.confidence() == LogFinding.Confidence.PROVEN);
    assertThat(findings)
        .extracting(LogFinding::remedy)
        .containsOnly("LU-17271, first fixed in 2.15.61");
    assertThat(findings.get(0).message())
        .containsSubsequence("write posted at 1699200385.", "GET posted at 1699200871.116");
    assertThat(findings.get(0).lines()).extracting(LogLine::number).contains(5L, 20L, 23L, 25L);
    assertThat(findings.get(1).message())
        .containsSubsequence("status -61", "GET posted at 1699200871.828");
  }

  @Test
  void theTicketsReplayIsViolatedBeforeTheFixAndSafeAfter() throws IOException {
    String yaml =
        LogFixtures.replayOf(diagnose(LogFixtures.shared("logs/lu-17271.log")))
            .orElseThrow()
            .scenario()
            .toYaml();
    Scenario scenario = Scenario.of(Document.parse("incident", yaml));

    assertThat(Sim.run(scenario.with(Overrides.release(Release.V2_15_60))).violations())
        .filteredOn(each -> each.kind() == ViolationKind.MISDELIVERY)
        .hasSize(2);
    assertThat(Sim.run(scenario.with(Overrides.release(Release.V2_16_0))).violations()).isEmpty();
  }

  @Test
  void eachLogWithAKnownAnswerGetsItsKindAndItsFirstSafeRelease() throws IOException {
    List<String> rows = Files.readAllLines(LogFixtures.shared("logs/truth.tsv"));
    assertThat(rows).hasSizeGreaterThan(6);
    for (String row : rows.subList(1, rows.size())) {
      List<String> cells = List.of(row.split("\t", -1));
      Diagnosis diagnosis = diagnose(LogFixtures.shared("logs/" + cells.get(0)));
      LogFinding finding = diagnosis.findings().get(0);

      assertThat(finding)
          .as(row)
          .extracting(LogFinding::kind, LogFinding::fixedIn)
          .containsExactly(cells.get(2), cells.get(3));
      assertThat(diagnosis.replay())
          .as(row)
          .extracting(Reproduction::reproduces, Reproduction::firstSafe)
          .containsExactly(true, Terms.release(cells.get(3)));
    }
  }

  @Test
  void eachRecordedLogAgreesWithItsRecordedOutcome() throws IOException {
    int compared = 0;
    for (String row : Files.readAllLines(LogFixtures.shared("cases/outcomes.tsv"))) {
      List<String> cells = List.of(row.split("\t", -1));
      Path log = LogFixtures.shared("logs/" + cells.get(0) + "-" + cells.get(1) + ".log");
      if (Files.exists(log)) {
        compared++;
        Diagnosis diagnosis = diagnose(log);
        String verdict =
            diagnosis.findings().isEmpty()
                ? "safe"
                : diagnosis.findings().get(0).kind().equals("lbug") ? "lbug" : "corruption";
        assertThat(verdict).as(row).isEqualTo(cells.get(2));
        assertThat(diagnosis.warnings()).as(row).isEmpty();
        assertThat(diagnosis.releases())
            .as(row)
            .containsEntry("17@kfi", Terms.release(cells.get(1)));
        assertThat(LogFixtures.replayOf(diagnosis).filter(Reproduction::reproduces).isPresent())
            .as(row)
            .isEqualTo(!verdict.equals("safe"));
      }
    }
    assertThat(compared).isGreaterThanOrEqualTo(7);
  }
}
