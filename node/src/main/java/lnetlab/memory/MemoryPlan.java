package lnetlab.memory;

import java.util.List;
import java.util.Locale;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.state.Constant;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/**
 * A node's processes and their memory. Everything is named by its index in these lists.
 *
 * @param spans all pages, in order
 * @param order steps that must come in this order, where they can
 */
public record MemoryPlan(
    MemorySettings settings,
    int cpus,
    List<Span> spans,
    List<Region> regions,
    List<String> processes,
    List<ThreadPlan> threads,
    List<Turn> order)
    implements Constant {
  public static final int PAGE_SIZE = 4096;
  public static final int HUGE_PAGE_SIZE = 2 << 20;
  public static final long MAX_REGION = 64L << 30;

  /**
   * Pages that no step tells apart. They have one entry in each table, and one frame stands for
   * theirs, so a large region costs only as much as the pages that are named.
   *
   * @param whileRegistered whether its {@code dontfork} lasts only as long as a registration
   * @param slots how many regions lie side by side on it
   */
  public record Span(
      int firstPage,
      int pages,
      MemorySettings.Mapping mapping,
      boolean whileRegistered,
      int slots) {}

  /**
   * A buffer or a variable. Its part of each span is a cell, with one value. A region that reuses
   * an address has the cells of the one before.
   *
   * @param offset where it starts in its first page
   * @param firstSlot how many regions come before it on that page
   */
  public record Region(
      String name,
      long size,
      int pageSize,
      int offset,
      int firstPage,
      int pages,
      int firstSpan,
      int spans,
      int firstCell,
      int firstSlot) {
    public int cellOn(int span) {
      return firstCell + span - firstSpan;
    }

    int slotOn(int span) {
      return span == firstSpan ? firstSlot : 0;
    }

    /** The first of its own pages that this message of a transfer carries. */
    public int firstPageOf(int part) {
      return (int) ((offset + (long) part * Header.MAX_SIZE) / pageSize);
    }

    public int lastPageOf(int part) {
      long end = (long) part * Header.MAX_SIZE + Parts.sizeOf(part, (int) size);
      return (int) ((offset + end - 1) / pageSize);
    }
  }

  /**
   * A thread's script.
   *
   * @param at the named time at which it starts, or none if a fork or another thread starts it
   * @param startsWithProcess whether the fork that makes its process starts it
   */
  public record ThreadPlan(
      String name,
      int process,
      int cpu,
      int at,
      boolean startsWithProcess,
      List<Instruction> script) {}

  /**
   * One line of a script.
   *
   * @param subject the region, lock, process or thread that it names
   * @param spans those of the region that it touches
   * @param value what a write stores; 1 if {@code protect} allows writes or {@code map} reuses an
   *     address
   * @param transfer the operation of a PUT or a GET
   */
  public record Instruction(
      StepKind kind, int subject, Spans spans, int value, @Nullable StreamPlan transfer) {}

  /** A thread runs until it has taken a step of this kind. For a flush, the actor is a CPU. */
  public record Turn(int actor, StepKind step) {}

  public int cells() {
    return regions.stream().mapToInt(region -> region.firstCell() + region.spans()).max().orElse(0);
  }

  /** The span that holds a page of the node. */
  public int spanAt(int page) {
    int low = 0;
    int high = spans.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (spans.get(middle).firstPage() <= page) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** The span that holds a page of a region. */
  public int spanAt(int region, int page) {
    return spanAt(regions.get(region).firstPage() + page);
  }

  /** Which of the region's pages a span begins with. */
  public int pageIn(int region, int span) {
    return spans.get(span).firstPage() - regions.get(region).firstPage();
  }

  int morePages(int span) {
    return spans.get(span).pages() - 1;
  }

  int pagesIn(Spans some) {
    Span last = spans.get(some.end() - 1);
    return last.firstPage() + last.pages() - spans.get(some.first()).firstPage();
  }

  /** Whether the kernel heeds that a device holds these pages. */
  boolean heedsPins(int span) {
    return settings.fork() == MemorySettings.Fork.COPY_PINNED
        && (settings.hugeToo()
            || regions.stream()
                .noneMatch(
                    region ->
                        region.pageSize() == HUGE_PAGE_SIZE
                            && span >= region.firstSpan()
                            && span < region.firstSpan() + region.spans()));
  }

  public boolean isShared(int span) {
    return spans.get(span).mapping() == MemorySettings.Mapping.SHARED;
  }

  /** How a scenario's {@code order} spells the turn. */
  public String spell(Turn turn) {
    String actor =
        turn.step() == StepKind.FLUSH ? "cpu" + turn.actor() : threads.get(turn.actor()).name();
    return actor + "." + turn.step().name().toLowerCase(Locale.ROOT);
  }
}
