package lnetlab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.host.NodeMessage;
import lnetlab.host.WindowedHost;
import lnetlab.input.Document;
import lnetlab.kfilnd.Job;
import lnetlab.scenario.Scenario;
import lnetlab.time.Time;
import lnetlab.wire.Window;
import org.junit.jupiter.api.Test;

class WindowedHostTest {
  private final WindowedHost host = new WindowedHost();

  /** With no fabric, the hello is never answered, and the GET's futile replays go to sleep. */
  @Test
  void aWindowWithNoEventsChangesNothing() {
    Scenario scenario =
        Scenario.of(
            Document.parse(
                "alone",
                "{nodes: {a: {nid: 1@kfi}, b: {nid: 2@kfi}}, workload: [{op: get, from: a, to: b}]}"));
    long asleepUntil =
        nextEventAfter(
            Time.SECOND,
            new NodeMessage.Boot(scenario.plans().get(0), 0, 0, new long[0], scenario.moments()));

    assertThat(asleepUntil).isGreaterThan(2 * Time.SECOND);
    assertThat(nextEventAfter(0, new NodeMessage.Inspect())).isEqualTo(asleepUntil);
  }

  private long nextEventAfter(long end, NodeMessage instruction) {
    host.open(new Window.Work(end, List.of(instruction), List.of()));
    for (Job job = host.nextJob(); job != null; job = host.nextJob()) {
      host.host().run(job);
    }
    return host.close().next();
  }
}
