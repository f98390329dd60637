package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each registered kind of fault to what chaos and the search need of it. */
class EveryKindTest {
  private static final String CONNECTED =
      "nodes: {server: {nid: 10.0.0.1@tcp}, client: {nid: 10.0.0.2@tcp}}\n";

  private static Scenario allowing(FaultKind kind) {
    return Lab.of(
            (kind == FaultKind.CONNECTION_RESET ? CONNECTED : Lab.PAIR)
                + "workload: [{id: a, at: 1s, op: get, from: server, to: client}]\nchaos: {max_faults: 1, kinds: "
                + Names.of(kind)
                + "}")
        .scenario();
  }

  @ParameterizedTest
  @EnumSource(FaultKind.class)
  void chaosDrawsItAsAFileWouldSpellIt(FaultKind kind) {
    Scenario drawn = allowing(kind);
    Lab written = Lab.of(drawn.withChaosWrittenOut().toYaml());
    assertThat(written.scenario().faults()).map(FaultInfo::kind).containsExactly(kind);
    assertThat(written.result().digest()).isEqualTo(Sim.run(drawn).result().digest());
  }

  @ParameterizedTest
  @EnumSource(FaultKind.class)
  void aSearchAddsItAndWritesItDown(FaultKind kind) {
    SearchSpace space = SearchSpace.of(allowing(kind));
    int[] answers = {1};
    ScenarioFile written = ScheduleWriter.of(space, new Candidate("", List.of(), 1, 0, answers));
    assertThat(Lab.of(written.toYaml()).scenario().faults())
        .map(FaultInfo::kind)
        .containsExactly(kind);
  }
}
