package lnetlab.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.check.Checker;
import lnetlab.check.Violation;
import lnetlab.core.state.Dice;
import lnetlab.engine.sim.World;
import lnetlab.io.Progress;
import lnetlab.kernel.HostChooser;
import lnetlab.memory.MemoryFact;
import lnetlab.net.PacketChooser;
import lnetlab.result.ViolationKind;
import lnetlab.shrink.Findings;
import lnetlab.shrink.SearchFinding;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads in any order. {@code -Dmemory.seeds} makes the random part longer. */
class MemoryRacesTest {
  private static final int SEEDS = Integer.getInteger("memory.seeds", 60);

  private static List<ViolationKind> search(Lab lab) {
    Search search = lab.searchExhaustively(true);
    List<ViolationKind> kinds =
        Findings.of(lab.scenario(), search.candidates(), 1, Progress.NONE).stream()
            .map(SearchFinding::kind)
            .toList();
    assertThat(search.isComplete() || !kinds.isEmpty()).isTrue();
    return kinds;
  }

  @ParameterizedTest
  @CsvSource({
    "cache-reused-address,cache=notifier",
    "cache-reused-address,dma=odp",
    "discard-under-pin,dma=odp"
  })
  void theSearchFindsEachBugOfTheCatalogueAndClearsItsCure(String name, String cure) {
    assertThat(search(Lab.file(name))).containsExactly(ViolationKind.STALE_DMA);
    assertThat(search(Lab.file(name).set("memory." + cure))).isEmpty();
  }

  /** In the usual order, each is safe. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dma: pin|dma=odp|{start: other}, {discard: b}, {write: b}, {wait: other}, {put: b, to: client}|{register: b}
          cache: unmonitored|cache=notifier|{start: other}, {lock: m}, {unmap: b}, {map: c, reuse: b}, {unlock: m}, {wait: other}, {put: c, to: client}|{lock: m}, {register: b}, {unlock: m}
          """)
  void theSearchFindsTheOrderInWhichABufferGoesStale(
      String settings, String cure, String main, String other) {
    Lab lab =
        Lab.of(
            """
            memory: {%s}
            processes: {p: {node: server, threads: {main: {steps: [{map: b}, %s]}, other: {steps: [%s]}}}}
            """
                .formatted(settings, main, other));
    assertThat(lab.result().isSafe()).isTrue();
    assertThat(search(lab)).containsExactly(ViolationKind.STALE_DMA);
    assertThat(search(lab.set("memory." + cure))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"{discard: b},0", "{migrate: b},1"})
  void aCpuUsesItsOldEntryUntilItsFlush(String step, int finalValue) {
    Lab.Run run =
        Lab.of(
                """
                processes:
                  p:
                    node: server
                    threads:
                      a: {steps: [{map: b}, {write: b, value: 1}, {start: c}, %s]}
                      c: {steps: [{read: b}, {read: b}, {wait: a}, {read: b}]}
                order: [a.start, c.read, a.shootdown, c.read, cpu1.flush]
                """
                    .formatted(step))
            .run();
    assertThat(run.result().isSafe()).isTrue();
    assertThat(run.facts(MemoryFact.Accessed.class))
        .map(access -> List.of(access.frame(), access.tableFrame(), access.value()))
        .containsExactly(
            List.of(0, 0, 1), List.of(0, 0, 1), List.of(0, -1, 1), List.of(1, 1, finalValue));
  }

  private static String steps(Dice dice, List<String> choices, String... fixed) {
    List<String> steps = new ArrayList<>();
    for (int left = dice.below(8); left >= 0; left--) {
      steps.add(dice.pick(choices).replace("R", dice.pick(List.of("b", "b", "b", "n"))));
    }
    Stream.of(fixed).forEach(step -> steps.add(dice.below(steps.size() + 1), step));
    return String.join(", ", steps);
  }

  /** Runs random programs in random orders, and gives the kinds of violation that they end in. */
  private static Set<ViolationKind> assertOnly(
      Set<ViolationKind> allowed, List<String> settings, List<String> freeing) {
    List<String> choices =
        Stream.concat(
                Stream.of(
                    "{write: R}",
                    "{write: b, page: 1}",
                    "{read: R}",
                    "{read: R}",
                    "{register: R}",
                    "{deregister: R}",
                    "{migrate: R}",
                    "{migrate: b, page: 0}",
                    "{protect: R}, {protect: R, writable: true}",
                    "{put: R, to: client}",
                    "{get: R, from: client}",
                    "{put: R, to: client, file: f}",
                    "{get: R, from: client, file: f}"),
                freeing.stream())
            .toList();
    Set<ViolationKind> seen = EnumSet.noneOf(ViolationKind.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      Dice dice = new Dice(seed);
      String text =
          """
          fabric: {latency: 2us}
          files: {checksums: %s}
          memory: {%s, mapping: %s, cow: %s, cache: %s}
          processes:
            p:
              node: server
              threads:
                main: {steps: [{map: b, size: %s}, {map: n, size: 8B, beside: b}, {start: other}, %s]}
                other: {steps: [%s]}
            child: {threads: {one: {steps: [%s]}, two: {steps: [%s]}}}
          """
              .formatted(
                  dice.chance(0.5),
                  dice.pick(settings),
                  dice.pick(List.of("private", "private", "shared", "dontfork")),
                  dice.pick(List.of("read-only-first", "double-flush", "clear-flush-set")),
                  dice.pick(List.of("none", "unmonitored", "notifier")),
                  dice.pick(List.of("6KiB", "2050KiB", "3MiB, huge: true")),
                  steps(dice, choices, "{fork: child}"),
                  steps(dice, choices),
                  steps(dice, choices),
                  steps(dice, choices));
      Lab lab = Lab.of(text);
      Checker checker = new Checker(lab.scenario(), false);
      HostChooser anyOrder =
          new HostChooser() {
            @Override
            public int next(int options) {
              return dice.below(options);
            }
          };
      new World(lab.scenario(), checker, PacketChooser.NONE, anyOrder).endsWithin(Long.MAX_VALUE);
      // A segfault frees all of a process's memory, perhaps under a transfer.
      assertThat(
              checker.violations().stream()
                  .takeWhile(
                      violation -> !freeing.isEmpty() || violation.kind() != ViolationKind.SEGFAULT)
                  .filter(violation -> !allowed.contains(violation.kind()))
                  .map(Violation::message))
          .as("seed %s%n%s", seed, text)
          .isEmpty();
      checker.violations().forEach(violation -> seen.add(violation.kind()));
    }
    return seen;
  }

  private static final List<String> FREEING =
      List.of(
          "{discard: R}",
          "{discard: b, page: 1}",
          "{unmap: b}, {map: b, reuse: b}",
          "exec, {map: b, reuse: b}");

  @Test
  void aNicThatFollowsThePageTableIsNeverStale() {
    assertOnly(
        Set.of(ViolationKind.SEGFAULT, ViolationKind.HANG),
        List.of("dma: odp", "dma: sva", "dma: odp, fork: legacy"),
        FREEING);
  }

  @Test
  void aPinnedBufferIsNeverStaleWhileItIsNotFreed() {
    assertOnly(Set.of(), List.of("dma: pin"), List.of());
  }

  @Test
  void aStaleNicIsNeverTakenForAStaleTlb() {
    Set<ViolationKind> seen =
        assertOnly(
            Set.of(
                ViolationKind.SEGFAULT,
                ViolationKind.HANG,
                ViolationKind.STALE_DMA,
                ViolationKind.CORRUPTION),
            List.of("dma: pin", "dma: reference", "dma: pin, fork: legacy"),
            FREEING);
    assertThat(seen).contains(ViolationKind.STALE_DMA);
  }
}
