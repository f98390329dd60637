package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Engine;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.host.NodePlan;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class ManyJvmsTest {
  private static Scenario of(int nodes) {
    return Lab.of(
            "nodes: {cn: {nids: [10.0.0.1@o2ib], count: %d}}\nfaults: [{kind: power-off, node: cn-0, at: 5s}]"
                .formatted(nodes))
        .scenario();
  }

  @Test
  void thePatienceGrowsWithTheJvmsThatShareACore() {
    assertThat(LocalCluster.patienceFor(of(3), 2)).isEqualTo(Duration.ofSeconds(30));
    assertThat(LocalCluster.patienceFor(of(59), 2)).isEqualTo(Duration.ofMinutes(5));
    assertThat(LocalCluster.patienceFor(of(59), 64)).isEqualTo(Duration.ofSeconds(30));
  }

  @Test
  void tooManyForTheCoresAreNotStartedUnasked() {
    assertThat(LocalCluster.whyTooLarge(of(2), 1)).isEmpty();
    assertThat(LocalCluster.whyTooLarge(of(12), 1))
        .hasValueSatisfying(why -> assertThat(why).startsWith("13 JVMs"));
  }

  /**
   * A JVM that is lost in mid-window counts as off from the start of a window that the others have
   * run.
   */
  @Test
  void aPowerOffGivesOtherNodesNothingToDoWithinItsWindow() {
    List<Long> times = new ArrayList<>();
    FaultScheduler scheduler =
        new FaultScheduler(
            of(3),
            new Engine() {
              @Override
              public void add(long time, int node, Fact fact) {}

              @Override
              public void powerOn(NodePlan plan, int boot, long now) {}

              @Override
              public void powerOff(int node) {}

              @Override
              public void schedule(Event event) {
                times.add(event.time());
              }

              @Override
              public void timesChanged() {}
            });
    scheduler.advance(0);
    times.clear();
    scheduler.advance(5 * Time.SECOND);
    assertThat(times)
        .isNotEmpty()
        .allMatch(time -> time >= 5 * Time.SECOND + scheduler.lookahead());
  }
}
