package lnetlab.memory;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;

/**
 * What threads, the kernel and the NIC did to memory. A frame of -1 is none. With {@code
 * morePages}, a fact also holds for that many pages after its own, and its frames stand for theirs.
 */
public sealed interface MemoryFact extends Fact {
  /** A thread, or for a flush a CPU, took a step. */
  @Id("stepped")
  record Stepped(int actor, StepKind step) implements MemoryFact {}

  /** A page table entry changed. */
  @Id("entry-changed")
  record EntryChanged(
      int process,
      int page,
      @SkipsZero int morePages,
      int oldFrame,
      boolean wasWritable,
      int frame,
      boolean writable)
      implements MemoryFact {}

  /** The child began as a copy of the parent. */
  @Id("forked")
  record Forked(int parent, int child) implements MemoryFact {}

  /**
   * A thread read or wrote a cell through that frame.
   *
   * @param tableFrame the frame in the page table
   * @param cpuFrames the frame in each CPU's TLB
   */
  @Id("accessed")
  record Accessed(
      int thread,
      int process,
      int region,
      int page,
      @SkipsZero int morePages,
      boolean write,
      int value,
      int frame,
      int tableFrame,
      int[] cpuFrames)
      implements MemoryFact {}

  /** A thread touched a page that its process does not map. */
  @Id("segfaulted")
  record Segfaulted(int thread, int region, int page, int[] processFrames) implements MemoryFact {}

  /** Why an access is not allowed. */
  enum Refusal {
    UNMAPPED,
    READ_ONLY,
    DEREGISTERED
  }

  /** A thread touched a page that its process has unmapped or protected. */
  @Id("forbidden")
  record Forbidden(int thread, int region, int page, Refusal why) implements MemoryFact {}

  /**
   * A thread began to unmap, deregister, protect, migrate or discard pages, or mapped them again.
   */
  @Id("region-changed")
  record RegionChanged(
      int thread, StepKind step, int region, int page, int morePages, boolean writable)
      implements MemoryFact {}

  /** The last flush of an unmap or a discard is done, so no CPU can see the old frames. */
  @Id("pages-freed")
  record Freed(int process, int page, int morePages, boolean unmapped) implements MemoryFact {}

  /** A registration holds the frame, so it stays. */
  @Id("migration-refused")
  record MigrationRefused(int region, int page, int morePages, int frame) implements MemoryFact {}

  /** The cache had a registration at the region's address, which was made for {@code cached}. */
  @Id("cache-hit")
  record CacheHit(int thread, int region, int cached) implements MemoryFact {}

  /** The notifier took a registration out of the cache. */
  @Id("cache-evicted")
  record CacheEvicted(int process, int region) implements MemoryFact {}

  /** The NIC could not get at a buffer, and so its operation fails. */
  @Id("device-refused")
  record DeviceRefused(OpId op, int region, int part, Refusal why) implements MemoryFact {}

  /** The NIC lacked a translation, and asked the kernel for it. */
  @Id("device-faulted")
  record DeviceFaulted(int process, int page) implements MemoryFact {}

  /** The NIC read or wrote a process's buffer for one message of an operation. */
  @Id("device-accessed")
  record DeviceAccessed(
      OpId op, int process, int region, @SkipsZero int part, boolean write, List<PageView> pages)
      implements MemoryFact {
    /** The span of the first of its {@code pages}. */
    public int firstSpan(MemoryPlan plan) {
      return plan.spanAt(region, plan.regions().get(region).firstPageOf(part));
    }
  }

  /** One page of a buffer after the NIC's access: who maps which frame, and what is in them. */
  @Id("page-view")
  record PageView(
      @SkipsZero int morePages, int nicFrame, int nicValue, int ownerValue, int[] processFrames) {}
}
