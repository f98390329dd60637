package lnetlab.output.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.explain.story.Story;
import lnetlab.output.ExplainedRun;
import lnetlab.release.Release;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RunReportTest {
  private static Report reportOf(Scenario scenario) {
    Outcome outcome = Sim.run(scenario);
    return RunReport.of(ExplainedRun.plain(outcome), Story.of(outcome));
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
  void underLoadTheChainHasThePauseBehindATimeoutAndNoOtherFault() {
    Report report =
        reportOf(
            Lab.of(
                    """
                    nodes: {server: {nid: 17@kfi}, client: {nid: 100@kfi, count: 8}}
                    workload: [{id: load, op: get, from: server, to: client, count: 5, every: 10s}]
                    faults:
                      - {kind: pause, node: client-3, at: 35s, until: 500s}
                      - {kind: pause, node: client-1, at: 36s, until: 41s, every: 10s, stop: 160s}
                      - {kind: partition, between: [[server], [client-2]], at: 39s, until: 42s}
                    """)
                .scenario());

    assertThat(report.story().rows())
        .extracting(row -> row.get(2))
        .containsSubsequence(
            "the pause of client-3 begins",
            "load/server/client-3#5 fails with -110 (ETIMEDOUT)",
            "the pause of client-3 ends")
        .noneMatch(line -> line.contains("client-1") || line.contains("client-2"));
    assertThat(report.timeline().lanes()).hasSize(2);
    assertThat(report.timeline().shades())
        .containsExactly(new Timeline.Shade(1, 35 * Time.SECOND, 500 * Time.SECOND));
    assertThat(report.timeline().arrows()).allMatch(arrow -> arrow.label().endsWith("client-3#5"));
    assertThat(report.load().get(0).shades())
        .anyMatch(shade -> shade.harmful() && shade.title().contains("client-3"));
  }

  @Test
  void aLargeSafeRunShowsItsFirstOperationsHoweverMuchHappensBeforeThem() {
    Report report =
        reportOf(
            Lab.of(
                    """
                    nodes: {server: {nid: 17@kfi}, client: {nid: 100@kfi, count: 9000}}
                    workload: [{op: get, from: client, to: server}]
                    """)
                .scenario());

    assertThat(report.timeline().arrows())
        .filteredOn(arrow -> arrow.label().startsWith("write"))
        .hasSize(2)
        .allMatch(Timeline.Arrow::landed);
  }

  @Test
  @Tag("slow")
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
                      - {id: load, op: get, from: server, to: client, size: 1MiB, count: 170000, every: 300us}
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
        .contains("write for first, lands 31s later", "Throughput", "Longest wait");
  }
}
