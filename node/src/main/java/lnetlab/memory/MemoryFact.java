package lnetlab.memory;

import java.util.List;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;

/** What threads, the kernel and the NIC did to memory. A frame of -1 is none. */
public sealed interface MemoryFact extends Fact {
  /** A thread, or for a flush a CPU, took a step. */
  record Stepped(int actor, StepKind step) implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(actor).add(step);
    }
  }

  /** A page table entry changed. */
  record EntryChanged(
      int process, int page, int oldFrame, boolean wasWritable, int frame, boolean writable)
      implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(process, page).add(oldFrame, frame).add(wasWritable).add(writable);
    }
  }

  /** The child began as a copy of the parent. */
  record Forked(int parent, int child) implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(parent, child);
    }
  }

  /**
   * A thread read or wrote a cell through that frame.
   *
   * @param tableFrame the frame in the page table
   * @param cpuFrames the frame in each CPU's TLB
   */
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
      implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher
          .add(thread, process)
          .add(region, page)
          .add(write)
          .add(value, frame)
          .add(tableFrame)
          .add(cpuFrames);
    }
  }

  /** A thread touched a page that its process does not map. */
  record Segfaulted(int thread, int region, int page, int[] processFrames) implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(thread, region).add(page).add(processFrames);
    }
  }

  /** The NIC lacked a translation, and asked the kernel for it. */
  record DeviceFaulted(int process, int page) implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(process, page);
    }
  }

  /** The NIC read or wrote a process's buffer for an operation. */
  record DeviceAccessed(OpId op, int process, int region, boolean write, List<PageView> pages)
      implements MemoryFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(process, region).add(write).addAll(pages);
    }
  }

  /** One page of a buffer after the NIC's access: who maps which frame, and what is in them. */
  record PageView(int nicFrame, int nicValue, int ownerValue, int[] processFrames)
      implements Hashable {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(nicFrame, nicValue).add(ownerValue).add(processFrames);
    }
  }
}
