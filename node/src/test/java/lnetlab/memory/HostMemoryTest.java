package lnetlab.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.NamedTimes;
import lnetlab.host.Rack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the kernel does to one page of a parent and its child. */
class HostMemoryTest {
  private static final int PARENT = 0;
  private static final int CHILD = 1;

  private static MemoryPlan.Instruction on(StepKind kind, int value) {
    return new MemoryPlan.Instruction(kind, 0, Spans.one(0), value, null);
  }

  /** The parent maps the page and writes 1 before its own steps. The child reads it once. */
  private static Rack run(
      MemorySettings.Fork fork, MemorySettings.Mapping mapping, MemoryPlan.Instruction... steps) {
    List<MemoryPlan.Instruction> parent =
        Stream.concat(Stream.of(on(StepKind.MAP, 0), on(StepKind.WRITE, 1)), Stream.of(steps))
            .toList();
    MemorySettings usual = MemorySettings.DEFAULT;
    return new Rack()
        .node("a", "1@kfi")
        .memory(
            new MemoryPlan(
                new MemorySettings(fork, usual.dma(), mapping, usual.cow(), usual.cache(), true),
                2,
                List.of(new MemoryPlan.Span(0, 1, mapping, false, 1)),
                List.of(new MemoryPlan.Region("page", 4096, 4096, 0, 0, 1, 0, 1, 0, 0)),
                List.of("parent", "child"),
                List.of(
                    new MemoryPlan.ThreadPlan("parent", PARENT, 0, 0, false, parent),
                    new MemoryPlan.ThreadPlan(
                        "child", CHILD, 1, NamedTimes.NONE, true, List.of(on(StepKind.READ, 0)))),
                List.of(
                    new MemoryPlan.Turn(PARENT, StepKind.WRITE),
                    new MemoryPlan.Turn(PARENT, StepKind.WRITE))));
  }

  private static MemoryPlan.Instruction fork() {
    return new MemoryPlan.Instruction(StepKind.FORK, CHILD, Spans.NONE, 0, null);
  }

  private static List<MemoryFact.Accessed> accessesOf(Rack rack, int process) {
    return rack.facts(MemoryFact.Accessed.class).stream()
        .filter(each -> each.process() == process)
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "LEGACY,      PRIVATE, false, 1",
    "COPY_PINNED, PRIVATE, true,  1",
    "LEGACY,      SHARED,  true,  2"
  })
  void aWriteAfterAForkLeavesThePinnedFrameOnlyUnderALegacyCopyOnWrite(
      MemorySettings.Fork fork, MemorySettings.Mapping mapping, boolean stays, int childSees) {
    Rack rack = run(fork, mapping, on(StepKind.REGISTER, 0), fork(), on(StepKind.WRITE, 2));
    List<MemoryFact.Accessed> writes = accessesOf(rack, PARENT);
    assertThat(writes.get(1).frame() == writes.get(0).frame()).isEqualTo(stays);
    assertThat(accessesOf(rack, CHILD)).map(MemoryFact.Accessed::value).containsExactly(childSees);
  }

  @Test
  void aChildHasNoPageThatIsKeptFromForks() {
    Rack rack =
        run(
            MemorySettings.Fork.LEGACY,
            MemorySettings.Mapping.DONTFORK,
            fork(),
            on(StepKind.WRITE, 2));
    assertThat(rack.facts(MemoryFact.Segfaulted.class))
        .map(MemoryFact.Segfaulted::thread)
        .containsExactly(CHILD);
  }

  @ParameterizedTest
  @CsvSource({"PRIVATE, 0", "SHARED, 1"})
  void aDiscardEmptiesOnlyAPrivatePage(MemorySettings.Mapping mapping, int left) {
    Rack rack =
        run(MemorySettings.Fork.LEGACY, mapping, on(StepKind.DISCARD, 0), on(StepKind.READ, 0));
    assertThat(accessesOf(rack, PARENT)).map(MemoryFact.Accessed::value).containsExactly(1, left);
  }

  @ParameterizedTest
  @CsvSource({"REGISTER, true", "READ, false"})
  void onlyARegistrationKeepsAPageFromMigrating(StepKind before, boolean stays) {
    Rack rack =
        run(
            MemorySettings.Fork.LEGACY,
            MemorySettings.Mapping.PRIVATE,
            on(before, 0),
            on(StepKind.MIGRATE, 0),
            on(StepKind.READ, 0));
    assertThat(rack.facts(MemoryFact.MigrationRefused.class)).hasSize(stays ? 1 : 0);
    assertThat(accessesOf(rack, PARENT).stream().map(MemoryFact.Accessed::frame).distinct())
        .hasSize(stays ? 1 : 2);
    assertThat(accessesOf(rack, PARENT)).allMatch(access -> access.value() == 1);
  }

  @Test
  void aWriteToAProtectedPageIsForbidden() {
    Rack rack =
        run(
            MemorySettings.Fork.LEGACY,
            MemorySettings.Mapping.PRIVATE,
            on(StepKind.PROTECT, 0),
            on(StepKind.WRITE, 2));
    assertThat(rack.facts(MemoryFact.Forbidden.class))
        .map(MemoryFact.Forbidden::why)
        .containsExactly(MemoryFact.Refusal.READ_ONLY);
  }
}
