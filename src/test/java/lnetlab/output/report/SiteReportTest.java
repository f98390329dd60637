package lnetlab.output.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.explain.story.Story;
import lnetlab.output.ExplainedRun;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class SiteReportTest {
  private static List<String> storyOf(Lab lab) {
    return Story.of(Sim.run(lab.scenario())).lines().stream().map(Story.Line::text).toList();
  }

  private static Timeline timelineOf(Lab lab) {
    Outcome outcome = Sim.run(lab.scenario());
    return RunReport.of(ExplainedRun.plain(outcome), Story.of(outcome)).timeline();
  }

  @Test
  void aSafeRunTellsOfItsHopsItsResendAndItsRoutes() {
    assertThat(storyOf(Lab.file("sites/router-dies")))
        .containsSubsequence(
            "the PUT of load#8 is sent from 10.0.1.1@o2ib1 to 10.0.2.1@o2ib2 through 10.0.1.8@o2ib1 (router-a)",
            "the route to o2ib2 through 10.0.1.8@o2ib1 (router-a) goes down",
            "the PUT of load#8 is sent again from 10.0.1.1@o2ib1 to 10.0.2.1@o2ib2 through 10.0.1.9@o2ib1 (router-b)",
            "the PUT of load#8 is forwarded from 10.0.2.9@o2ib2 to 10.0.2.1@o2ib2",
            "load#8 reports success",
            "the route to o2ib2 through 10.0.1.8@o2ib1 (router-a) comes up")
        .noneMatch(line -> line.contains("load#9"));
  }

  @Test
  void minutesOfFailedChecksAndRecoveryPingsTakeALineEach() {
    assertThat(storyOf(Lab.file("sites/router-dies")))
        .containsOnlyOnce("the health of 10.0.1.8@o2ib1 (router-a) falls to 900, and later to 0")
        .containsOnlyOnce("the health of 10.0.1.8@o2ib1 (router-a) is back at 1000")
        .filteredOn(line -> line.startsWith("the discovery of") && line.contains("fails"))
        .hasSize(2);
  }

  @Test
  void aDropHasItsReason() {
    assertThat(storyOf(Lab.file("sites/lu-17854-forward-past-deadline")))
        .containsSubsequence(
            "queued reports success",
            "queued waits for a credit to send to server",
            "the PUT of queued is dropped: it waited beyond its deadline");
  }

  @Test
  void aFailureLongAfterItsFaultIsToldFromTheFaultOn() {
    assertThat(storyOf(Lab.file("findings/link-returns-as-down")))
        .containsSubsequence(
            "the link-down of 10.2.0.1@o2ib2 ends",
            "10.2.0.1@o2ib2 (server) is marked DOWN",
            "the health of 10.2.0.1@o2ib2 (server) falls to 900 (10 turns before this are left out)",
            "after-a-check starts, a PUT of 256B to server",
            "the PUT of after-a-check is dropped: 10.2.0.1@o2ib2 is taken for dead",
            "after-a-check fails with -110 (ETIMEDOUT)");
  }

  @Test
  void aSiteWithNoTroubleHasNoStory() {
    assertThat(storyOf(Lab.file("sites/kfi-behind-router"))).isEmpty();
  }

  @Test
  void aRouterStandsBetweenItsNetsAndEachHopHasItsArrows() {
    Timeline timeline =
        timelineOf(
            Lab.of(
                """
                nodes:
                  a: {nids: [10.0.1.1@tcp1, 10.0.1.2@tcp1], routes: [{net: o2ib, gateway: r}]}
                  b: {nids: [10.0.2.1@o2ib], routes: [{net: tcp1, gateway: r}]}
                  r: {nids: [10.0.1.9@tcp1, 10.0.2.9@o2ib], forwarding: true}
                workload: [{id: x, at: 5s, op: put, from: a, source: 10.0.1.2@tcp1, to: b}]
                """));

    assertThat(new SequenceChart(timeline).lanes())
        .extracting(SequenceChart.Lane::name)
        .containsExactly("a", "r", "b  10.0.2.1@o2ib");
    assertThat(timeline.arrows())
        .allMatch(Timeline.Arrow::landed)
        .anyMatch(
            arrow -> arrow.from() == 0 && arrow.to() == 1 && arrow.label().endsWith("[2]→[1]"))
        .filteredOn(arrow -> arrow.from() == 1 && arrow.to() == 2)
        .extracting(Timeline.Arrow::label)
        .containsExactly("put-request for x", "write for x", "put-done for x");
    assertThat(timeline.marks())
        .filteredOn(mark -> mark.label().equals("x succeeds"))
        .extracting(Timeline.Mark::lane)
        .containsExactly(0);
  }

  @Test
  void theMapPutsRoutersBetweenTheirNetsAndMarksWhatFailed() {
    SiteMap map =
        RunMap.of(
            Sim.run(
                Lab.file("sites/router-dies")
                    .set("faults=[{kind: link-down, nid: 10.0.2.8@o2ib2, at: 32s, until: 60s}]")
                    .scenario()));

    assertThat(map.nets()).extracting(Axis.Tick::label).containsExactly("o2ib1", "o2ib2");
    assertThat(map.boxes())
        .filteredOn(box -> box.x() > map.nets().get(0).at() && box.x() < map.nets().get(1).at())
        .extracting(box -> box.notes().get(0).text() + " " + box.tone())
        .containsExactly("router-a (router) FAULT", "router-b (router) PLAIN");
    assertThat(map.wires())
        .filteredOn(SiteMap.Wire::failed)
        .extracting(SiteMap.Wire::to)
        .containsExactly(map.nets().get(1).at());
  }

  @Test
  void theChartsOfALongSafeRunShowTheOperationThatWasResent() {
    assertThat(timelineOf(Lab.file("sites/router-dies")).arrows())
        .filteredOn(arrow -> !arrow.landed())
        .extracting(Timeline.Arrow::label)
        .containsExactly("put-request for load#8");
  }
}
