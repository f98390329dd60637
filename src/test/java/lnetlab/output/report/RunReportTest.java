package lnetlab.output.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Document;
import lnetlab.lnd.Release;
import lnetlab.output.story.Story;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import org.junit.jupiter.api.Test;

class RunReportTest {
  private static Report reportOf(Scenario scenario) {
    Outcome outcome = Sim.run(scenario);
    return RunReport.of(outcome, Story.of(outcome), null);
  }

  @Test
  void theLateWriteRunsFromItsPostToItsLanding() {
    Report report = reportOf(Scenario.load(Path.of("test/resources/cases/late-write.yaml")));
    SequenceChart sequence = new SequenceChart(report.timeline());

    assertThat(report.timeline().arrows())
        .filteredOn(arrow -> arrow.tone() == Tone.WRONG)
        .extracting(arrow -> List.of(arrow.posted() / Time.SECOND, arrow.ended() / Time.SECOND))
        .containsExactly(List.of(10L, 141L));
    assertThat(report.timeline().marks())
        .anyMatch(mark -> mark.tone() == Tone.FAULT && mark.label().equals("write held up"));
    assertThat(sequence.axis().folds()).anyMatch(fold -> fold.label().startsWith("2min"));
    assertThat(new TagChart(report.timeline()).overlaps()).hasSize(1);
  }

  @Test
  void aNewSessionKeyLeavesNoOverlap() {
    Report report =
        reportOf(
            Scenario.load(Path.of("test/resources/cases/late-write.yaml"))
                .with(Overrides.release(Release.V2_16_0)));
    TagChart tags = new TagChart(report.timeline());

    assertThat(tags.headings()).hasSize(2);
    assertThat(tags.overlaps()).isEmpty();
  }

  @Test
  void aMemoryScenarioShowsTheStaleFrame() {
    Report report = reportOf(Scenario.load(Path.of("../scenarios/fork-registered-buffer.yaml")));

    assertThat(report.frames().get(0).rows())
        .flatExtracting(row -> row.cells().values())
        .anyMatch(cell -> cell.tone() == Tone.WRONG && cell.touch().startsWith("NIC"));
  }

  @Test
  void aMillionEventsGiveASmallPageAroundTheViolation() {
    Outcome outcome =
        Sim.run(
            Scenario.of(
                Document.parse(
                    "long",
                    """
                    driver: {release: 2.15.60, timeout: 20s}
                    nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
                    workload:
                      - {id: load, op: get, from: server, to: client, size: 1MiB, count: 50000, every: 1ms}
                      - {id: first, at: 60s, op: get, from: server, to: client, size: 1MiB}
                      - {id: second, at: 90s, op: get, from: server, to: client, size: 1MiB}
                    faults:
                      - {kind: delay, op: first, packet: write, arrive_at: 91s}
                      - {kind: delay, op: second, packet: write, arrive_at: 92s}
                    """)));
    String html = RunReport.html(outcome);

    assertThat(outcome.facts()).isGreaterThan(1_000_000);
    assertThat(html)
        .hasSizeLessThan(300_000)
        .contains("write for first, lands 31s later", "Throughput", "Worst latency");
  }
}
