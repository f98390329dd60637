package lnetlab.memory;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** What threads, the kernel and the NIC did to memory. A frame of -1 is none. */
public sealed interface MemoryFact extends Fact {
  /** A thread, or for a flush a CPU, took a step. */
  @Id("stepped")
  record Stepped(int actor, StepKind step) implements MemoryFact {}

  /** A page table entry changed. */
  @Id("entry-changed")
  record EntryChanged(
      int process, int page, int oldFrame, boolean wasWritable, int frame, boolean writable)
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
      boolean write,
      int value,
      int frame,
      int tableFrame,
      int[] cpuFrames)
      implements MemoryFact {}

  /** A thread touched a page that its process does not map. */
  @Id("segfaulted")
  record Segfaulted(int thread, int region, int page, int[] processFrames) implements MemoryFact {}

  /** The NIC lacked a translation, and asked the kernel for it. */
  @Id("device-faulted")
  record DeviceFaulted(int process, int page) implements MemoryFact {}

  /** The NIC read or wrote a process's buffer for an operation. */
  @Id("device-accessed")
  record DeviceAccessed(OpId op, int process, int region, boolean write, List<PageView> pages)
      implements MemoryFact {}

  /** One page of a buffer after the NIC's access: who maps which frame, and what is in them. */
  @Id("page-view")
  record PageView(int nicFrame, int nicValue, int ownerValue, int[] processFrames) {}
}
