package lnetlab.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemorySettings;
import lnetlab.result.Result;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static Lab forked(String settings, String parent, String child, boolean deviceWrites) {
    return Lab.of(
        """
        memory: {%s}
        processes:
          parent:
            node: server
            steps: [{map: b, size: 4KiB}, {register: b}, {fork: child}, %s, %s]
          child: {steps: [%s]}
        """
            .formatted(
                settings,
                parent,
                deviceWrites ? "{get: b, from: client}" : "{put: b, to: client}",
                child));
  }

  static Stream<Arguments> cells() {
    // Frames of parent, child and NIC when the parent writes, the child writes, nobody does, and
    // the child exits first.
    return Stream.of(
            "fork: legacy, dma: pin | NFF FNF FFF F-F",
            "fork: legacy, dma: reference | NFF FNF FFF F-F",
            "fork: copy-pinned, dma: pin | FNF FNF FNF F-F",
            "fork: copy-pinned, dma: reference | NFF FNF FFF N-F",
            "fork: legacy, mapping: dontfork | F-F F-F F-F F-F",
            "fork: legacy, mapping: shared | FFF FFF FFF F-F",
            "dma: odp | NFN FNF FFF F-F",
            "dma: sva | NFN FNF FFF F-F",
            "fork: legacy, dma: odp | NFN FNF FFF F-F")
        .map(row -> row.split(" \\| "))
        .flatMap(
            row ->
                IntStream.range(0, 8)
                    .mapToObj(i -> Arguments.of(row[0], i % 4, i >= 4, row[1].split(" ")[i % 4])));
  }

  @ParameterizedTest
  @MethodSource("cells")
  void everyCellOfTheForkTableHolds(
      String settings, int column, boolean deviceWrites, String cell) {
    String[] parent = {"{write: b}", "{wait: child}", "{wait: child}", "{wait: child}, {write: b}"};
    String[] child = {"", "{write: b}", "{read: b}", "exit"};
    // A NIC that faults breaks the sharing itself when it writes.
    String frames = deviceWrites && column == 2 && settings.matches(".*(odp|sva)") ? "NFN" : cell;

    Lab.Run run = forked(settings, parent[column], child[column], deviceWrites).run();

    MemoryFact.PageView page = run.facts(MemoryFact.DeviceAccessed.class).get(0).pages().get(0);
    assertThat(
            IntStream.of(page.processFrames()[0], page.processFrames()[1], page.nicFrame())
                .mapToObj(frame -> frame < 0 ? "-" : frame == 0 ? "F" : "N")
                .collect(Collectors.joining()))
        .isEqualTo(frames);
    boolean stale =
        frames.charAt(0) != frames.charAt(2)
            || (deviceWrites
                && frames.charAt(1) == frames.charAt(2)
                && !settings.contains("shared"));
    boolean segfault = settings.contains("dontfork") && (column == 1 || column == 2);
    assertThat(run.result().kinds())
        .isEqualTo(
            stale
                ? List.of(ViolationKind.STALE_DMA)
                : segfault ? List.of(ViolationKind.SEGFAULT) : List.of());
    assertThat(run.result().operations().get(0).data() == SinkData.RIGHT)
        .isEqualTo(frames.charAt(0) == frames.charAt(2));
  }

  @Test
  void aReferencedFrameIsLostWhenTheParentWritesAfterTheChild() {
    assertThat(
            forked("dma: reference", "{wait: child}, {write: b}", "{write: b}", false)
                .result()
                .kinds())
        .containsExactly(ViolationKind.STALE_DMA);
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
