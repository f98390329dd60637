package lnetlab.engine.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Pause;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Origin;
import org.junit.jupiter.api.Test;

class RecordingTest {
  private static final long NOW = 50 * Time.SECOND;

  private final Recording recording =
      new Recording(
          Scenario.of(
              Document.parse(
                  "lab.yaml",
                  """
          nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
          workload: [{id: load, op: get, from: server, to: client, count: 9, every: 20s}]
          faults: [{kind: pause, node: client, at: 5s, until: 8s, every: 10s}]
          expect: {verdict: violated}
          """)));

  @Test
  void aRefusalNamesOnlyTheKeyThatTheUserWrote() {
    assertThatThrownBy(() -> recording.append(new Pause(List.of("clint"), Timing.ALWAYS), NOW))
        .hasMessageStartingWith("node: ");
  }

  @Test
  void aTriggerMayNameOnlyAnOperationThatIsStillToStart() {
    recording.noteStarted(new OpId(0, 3));
    assertThatThrownBy(() -> pauseUntilTheEndOf("load#3"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("not started yet");
    assertThatThrownBy(() -> pauseUntilTheEndOf("load")).isInstanceOf(BadInput.class);
    assertThat(recording.scenario().faults()).hasSize(1);
    assertThat(pauseUntilTheEndOf("load#4").faults()).hasSize(2);
  }

  @Test
  void clearingARepeatingFaultKeepsItsPastRounds() {
    Scenario cleared = recording.clear(0, NOW, recording.scenario().namedTimes());
    Span span = cleared.faults().get(0).span();
    assertThat(span.activeAt(46 * Time.SECOND, cleared.namedTimes())).isTrue();
    assertThat(span.activeAt(56 * Time.SECOND, cleared.namedTimes())).isFalse();
    assertThatThrownBy(() -> recording.clear(0, NOW, cleared.namedTimes()))
        .hasMessageContaining("over already");
  }

  @Test
  void itKeepsTheNameAndDropsTheExpectation() {
    assertThat(recording.endingAt(NOW).toDocument(Origin.named("")).tree())
        .containsEntry("name", "lab")
        .containsEntry("until", "50s")
        .doesNotContainKey("expect");
  }

  private Scenario pauseUntilTheEndOf(String op) {
    return recording.append(
        new Pause(List.of("server"), Timing.between(null, new When.After(op, OpEvent.ENDED, null))),
        NOW);
  }
}
