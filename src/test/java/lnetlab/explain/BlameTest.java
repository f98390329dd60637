package lnetlab.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.engine.sim.Sim;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The fault that a run names for a failure is held against runs without each fault. */
class BlameTest {
  private static final int SEEDS = Integer.getInteger("blame.seeds", 200);

  private int judged;
  private int right;

  private static Set<OpId> failedIn(Scenario scenario) {
    return new Lab(scenario)
        .run().facts(OpFact.OpEnded.class).stream()
            .filter(ended -> ended.status() != 0)
            .map(OpFact.OpEnded::op)
            .collect(Collectors.toSet());
  }

  /** A failure is judged if taking some one fault away prevents it. */
  private void judge(Scenario chaotic) {
    Scenario scenario = chaotic.with(chaotic.withChaosWrittenOut());
    List<Set<OpId>> without =
        IntStream.range(0, scenario.faults().size())
            .mapToObj(fault -> failedIn(scenario.edit(draft -> draft.faults.remove(fault))))
            .toList();
    for (FailuresAndStalls.Witness failure : Sim.run(scenario).setbacks().firstFailures()) {
      if (without.stream().anyMatch(failed -> !failed.contains(failure.op()))) {
        judged++;
        Blame.Cause cause = failure.cause();
        right +=
            cause != null && !without.get(cause.episode().fault()).contains(failure.op()) ? 1 : 0;
      }
    }
  }

  @Test
  @Tag("slow")
  void takingTheNamedFaultAwayMostlyPreventsTheFailure() {
    LongStream.rangeClosed(1, SEEDS).forEach(seed -> judge(Generated.chaotic(seed).scenario()));

    System.out.printf("%d of %d%n", right, judged);
    assertThat(judged).isGreaterThan(SEEDS / 2);
    assertThat(right).as(right + " of " + judged).isGreaterThan(judged * 3 / 4);
  }

  @Test
  void aFaultOnTheRouterThatAMessageTookComesBeforeALongerOneOnTheOther() {
    Lab lab = Lab.file("sites/router-dies").set("lnet.lnet_retry_count=0", "workload.0.count=8");
    Result result =
        lab.set(
                "faults=[{kind: pause, node: router-b, at: 41s, until: 400s}, {kind: power-off, node: router-a, at: 39s, until: 41s}]")
            .result();

    assertThat(result.failures())
        .extracting(Result.Failure::first, Result.Failure::fault)
        .containsExactly(tuple("load#8", 1));
  }
}
