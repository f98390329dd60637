package lnetlab.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;

/** Who sees which frame for each page: the page tables, the TLBs and the NIC, and the frames. */
final class Translations implements Shared {
  /** An entry is a frame number above a writable bit, or this. */
  static final int ABSENT = -1;

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final int pages;

  // Each table has an entry for every (process, page), and the TLBs have one table for each CPU.
  private final int[] pageTables;
  private final int[] tlbs;
  private final int[] nicTable;

  /** Each frame's value for every cell. */
  private final List<int[]> frames;

  Translations(Kernel kernel, MemoryPlan plan) {
    this.kernel = kernel;
    this.plan = plan;
    pages = plan.pages().size();
    pageTables = absent(plan.processes().size() * pages);
    tlbs = absent(plan.cpus() * pageTables.length);
    nicTable = absent(pageTables.length);
    frames = new ArrayList<>();
  }

  static int frameOf(int entry) {
    return entry >> 1;
  }

  static boolean isWritable(int entry) {
    return entry != ABSENT && (entry & 1) == 1;
  }

  static int entryFor(int frame, boolean writable) {
    return frame << 1 | (writable ? 1 : 0);
  }

  int entry(int process, int page) {
    return pageTables[process * pages + page];
  }

  /** Changes a page table entry. A NIC that pages on demand is told first; the TLBs are not. */
  void setEntry(int process, int page, int entry) {
    int old = entry(process, page);
    if (old == entry) {
      return;
    }
    if (!plan.settings().dma().holdsFrames()) {
      setNicEntry(process, page, ABSENT);
    }
    pageTables[process * pages + page] = entry;
    kernel.note(
        new MemoryFact.EntryChanged(
            process, page, frameOf(old), isWritable(old), frameOf(entry), isWritable(entry)));
  }

  int tlbEntry(int cpu, int process, int page) {
    return tlbs[cpu * pageTables.length + process * pages + page];
  }

  void setTlbEntry(int cpu, int process, int page, int entry) {
    tlbs[cpu * pageTables.length + process * pages + page] = entry;
  }

  void flushEverywhere(int process, int page) {
    for (int cpu = 0; cpu < plan.cpus(); cpu++) {
      setTlbEntry(cpu, process, page, ABSENT);
    }
  }

  int nicEntry(int process, int page) {
    return nicTable[process * pages + page];
  }

  void setNicEntry(int process, int page, int entry) {
    nicTable[process * pages + page] = entry;
  }

  /** Whether a registration holds the frame, in the given way. */
  boolean isHeld(int frame, int page, MemorySettings.Dma way) {
    return plan.settings().dma() == way
        && IntStream.range(0, plan.processes().size())
            .anyMatch(process -> frameOf(nicEntry(process, page)) == frame);
  }

  int[] framesByProcess(int page) {
    return IntStream.range(0, plan.processes().size())
        .map(process -> frameOf(entry(process, page)))
        .toArray();
  }

  int[] framesByCpu(int process, int page) {
    return IntStream.range(0, plan.cpus())
        .map(cpu -> frameOf(tlbEntry(cpu, process, page)))
        .toArray();
  }

  int newFrame() {
    frames.add(new int[plan.cells()]);
    return frames.size() - 1;
  }

  int copyOf(int frame) {
    frames.add(frames.get(frame).clone());
    return frames.size() - 1;
  }

  int load(int frame, int cell) {
    return frames.get(frame)[cell];
  }

  void store(int frame, int cell, int value) {
    frames.get(frame)[cell] = value;
  }

  private static int[] absent(int length) {
    int[] entries = new int[length];
    Arrays.fill(entries, ABSENT);
    return entries;
  }
}
