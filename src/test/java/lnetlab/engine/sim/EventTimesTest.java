package lnetlab.engine.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Time;
import lnetlab.host.RunFact;
import lnetlab.io.Names;
import lnetlab.lnd.OpEvent;
import lnetlab.lnet.LnetFact;
import lnetlab.nic.NicFact;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nothing happens before it is due, and an old cancel is harmless. */
class EventTimesTest {
  private static Lab fault(String name) {
    return new Lab(Scenario.load(Path.of("test/resources/faults", name + ".yaml")));
  }

  @Test
  void aPauseWhoseTriggerNeverComesLeavesLaterTimersAlone() {
    Lab.Run run = fault("false-hang").run();
    assertThat(run.result().violations()).isEmpty();
    assertThat(run.ends()).isEqualTo("g=0/right p=-110/untouched");
    assertThat(run.timesOf(OpFact.OpEnded.class)).endsWith("150s");
  }

  @Test
  void andLaterOperationsToo() {
    assertThat(fault("early-start").run().timesOf(OpFact.OpStarted.class))
        .containsExactly("0s", "100s");
  }

  @Property(tries = 400, seed = "17271")
  void noEventRunsBeforeItIsDue(@ForAll long seed) {
    Dice dice = new Dice(seed);
    StringJoiner faults = new StringJoiner(", ", "faults=[", "]");
    for (int left = 1 + dice.below(3); left > 0; left--) {
      faults.add(
          "{kind: %s, at: %dus, until: {op: %s, event: %s}}"
              .formatted(
                  dice.pick(
                      List.of(
                          "pause, node: n-0",
                          "pause, node: n-1",
                          "power-off, node: n-1",
                          "partition, between: [n-0, n-1]")),
                  dice.below(80),
                  Generated.healthy(seed).scenario().ops().sources().get(0).entry().id(),
                  dice.pick(Names.all(OpEvent.class))));
    }
    Lab lab = Generated.healthy(seed).set(faults.toString());
    Lab.Run run = lab.run();
    assertThat(run.history()).isSortedAccordingTo(Comparator.comparingLong(HistoryEntry::time));
    assertThat(run.result().kinds()).doesNotContain(ViolationKind.HANG, ViolationKind.LEAK);
    Map<OpId, Long> starts = new HashMap<>();
    for (HistoryEntry entry : run.history()) {
      if (entry.fact() instanceof OpFact.OpStarted started) {
        StreamPlan plan = lab.scenario().ops().sourceOf(started.op()).plan();
        assertThat(entry.time())
            .isGreaterThanOrEqualTo(
                lab.scenario().namedTimes().timeOf(plan.at())
                    + (started.op().ordinal() - 1) * plan.every());
        starts.put(started.op(), entry.time());
      } else if (entry.fact() instanceof LnetFact.ResponseTimedOut late) {
        assertThat(entry.time() - starts.get(late.op())).isGreaterThanOrEqualTo(150 * Time.SECOND);
      }
    }
  }

  @Test
  void aCancelThatAPacketBeatLeavesTheNextReceiveAlone() {
    assertThat(fault("stale-cancel").result().violations()).isEmpty();
  }

  /** The write comes around the cancel, and the resent request right behind it. */
  @Property(tries = 400, seed = "17271")
  void aCancelTakesOnlyItsOwnReceive(@ForAll long seed) {
    Dice dice = new Dice(seed);
    int late = dice.below(300);
    Lab.Run run =
        fault("stale-cancel")
            .set(
                "faults.0.by=" + (125_000_000 + late) + "us",
                "faults.1.by=" + (25_000_000 + late + dice.below(400)) + "us")
            .run();
    Set<List<Integer>> asked = new HashSet<>();
    for (HistoryEntry entry : run.history()) {
      if (entry.fact() instanceof NicFact.ReceivePosted posted) {
        asked.remove(List.of(entry.node(), posted.tn()));
      } else if (entry.fact() instanceof NicFact.CancelRequested cancel) {
        asked.add(List.of(entry.node(), cancel.tn()));
      } else if (entry.fact() instanceof NicFact.ReceiveWithdrawn withdrawn) {
        assertThat(asked).contains(List.of(entry.node(), withdrawn.tn()));
      }
    }
    assertThat(run.result().kinds()).doesNotContain(ViolationKind.LBUG);
  }

  @Test
  @Tag("slow")
  void tenThousandDrawnFaultsGiveAVerdict() {
    Lab lab = fault("huge-rate");
    assertThat(lab.scenario().faults()).hasSize(10_000);
    assertThat(lab.run().facts(RunFact.FaultChanged.class)).hasSizeGreaterThan(10_000);
  }
}
