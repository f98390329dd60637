package lnetlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemorySettings;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryVerdictsTest {
  @Test
  void aDirectReadDropsItsReferencesWhenItEnds() {
    Lab lab =
        Lab.of(
            """
            memory: {fork: legacy, dma: reference}
            processes:
              p: {node: server, steps: [{map: b}, {get: b, from: client}, {fork: c}, {write: b}, {get: b, from: client}]}
              c: {steps: []}
            """);
    assertThat(lab.result().kinds()).isEmpty();
    assertThat(lab.set("memory.dma=pin").result().kinds()).containsExactly(ViolationKind.STALE_DMA);
  }

  @Test
  void sharedMemoryKeepsItsFrameThroughADiscard() {
    Lab.Run run = Lab.file("discard-under-pin").set("memory.mapping=shared").run();
    assertThat(run.result().isSafe()).isTrue();
    assertThat(run.facts(MemoryFact.Accessed.class))
        .allMatch(access -> access.frame() == access.page());
  }

  @Test
  void registeringAfterTheForkGivesTheProcessItsOwnFrame() {
    assertThat(
            Lab.file("fork-registered-buffer")
                .set(
                    "processes.parent.steps.2={fork: child}",
                    "processes.parent.steps.3={register: buffer}")
                .result()
                .isSafe())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"fork=copy-pinned", "dma=odp", "dma=sva", "mapping=shared", "mapping=dontfork"})
  void anyOneCureMakesTheForkSafe(String setting) {
    assertThat(Lab.file("fork-registered-buffer").set("memory." + setting).run().result())
        .matches(Result::isSafe)
        .matches(result -> result.operation("send").data() == SinkData.RIGHT);
  }

  @Test
  void copyingPinnedPagesDoesNotHelpAPlainReferenceAndPagesDivergeOneByOne() {
    assertThat(
            Lab.file("fork-registered-buffer")
                .set("memory.fork=copy-pinned", "memory.dma=reference")
                .result()
                .violations())
        .singleElement()
        .extracting(Result.Finding::message)
        .asString()
        .endsWith(
            "page 0 (stale): parent F2, child F0, NIC F0; page 1: parent F1, child F1, NIC F1");
  }

  @ParameterizedTest
  @EnumSource(MemorySettings.Cow.class)
  void onlyUpdateThenFlushGivesAStaleReadAndTheWarning(MemorySettings.Cow cow) {
    Lab.Run run = Lab.file("cow-stale-tlb").set("memory.cow=" + cow).run();
    boolean flawed = cow == MemorySettings.Cow.UPDATE_THEN_FLUSH;
    assertThat(run.result().kinds())
        .isEqualTo(flawed ? List.of(ViolationKind.STALE_READ) : List.of());
    assertThat(run.result().warnings()).hasSize(flawed ? 1 : 0);
    assertThat(run.facts(MemoryFact.Accessed.class)).hasSize(6);
  }

  @Test
  void aDeadlockIsAHang() {
    assertThat(
            Lab.of("processes: {p: {node: server, steps: [{lock: m}, {lock: m}]}}")
                .result()
                .kinds())
        .containsExactly(ViolationKind.HANG);
  }
}
