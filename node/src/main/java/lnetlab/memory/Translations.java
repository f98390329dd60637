package lnetlab.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;

/** Who sees which frame for each span: the page tables, the TLBs and the NIC, and the frames. */
final class Translations implements Shared {
  /** An entry is a frame number above a writable bit, or this. */
  static final int ABSENT = -1;

  /** What a process may do with an address, whether or not a frame is there just now. */
  enum Area {
    NEVER_MAPPED,
    UNMAPPED,
    READ_ONLY,
    WRITABLE;

    private static final List<Area> ALL = List.of(values());

    boolean isMapped() {
      return this == READ_ONLY || this == WRITABLE;
    }
  }

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final int spans;

  // Each table has an entry for every (process, span), and the TLBs have one table for each CPU.
  private final int[] areas;
  private final int[] pageTables;
  private final int[] tlbs;

  /** The entries that a NIC with on-demand paging has faulted in. */
  private final int[] nicTable;

  /**
   * What a cleared entry held, while the process still has a claim on the frame: until the last
   * flush, during a migration, or because the memory is shared.
   */
  private final int[] parked;

  /** Each frame's value for every region on it. */
  private final List<int[]> frames;

  Translations(Kernel kernel, MemoryPlan plan) {
    this.kernel = kernel;
    this.plan = plan;
    spans = plan.spans().size();
    areas = new int[plan.processes().size() * spans];
    pageTables = absent(areas.length);
    tlbs = absent(plan.cpus() * areas.length);
    nicTable = absent(areas.length);
    parked = absent(areas.length);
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

  Area area(int process, int span) {
    return Area.ALL.get(areas[process * spans + span]);
  }

  void setArea(int process, int span, Area area) {
    areas[process * spans + span] = area.ordinal();
  }

  /** An entry that allows all that the area does. */
  int fullEntry(int process, int span, int frame) {
    return entryFor(frame, area(process, span) == Area.WRITABLE);
  }

  int entry(int process, int span) {
    return pageTables[process * spans + span];
  }

  /** Changes a page table entry. A NIC that pages on demand is told first; the TLBs are not. */
  void setEntry(int process, int span, int entry) {
    int old = entry(process, span);
    if (old == entry) {
      return;
    }
    setNicEntry(process, span, ABSENT);
    pageTables[process * spans + span] = entry;
    kernel.note(
        new MemoryFact.EntryChanged(
            process,
            plan.spans().get(span).firstPage(),
            plan.morePages(span),
            frameOf(old),
            isWritable(old),
            frameOf(entry),
            isWritable(entry)));
  }

  int parked(int process, int span) {
    return parked[process * spans + span];
  }

  void setParked(int process, int span, int entry) {
    parked[process * spans + span] = entry;
  }

  /** Clears an entry, and keeps the claim on its frame. */
  void park(int process, int span) {
    if (entry(process, span) != ABSENT) {
      setParked(process, span, entry(process, span));
      setEntry(process, span, ABSENT);
    }
  }

  /** The frame that the process maps, or has parked. */
  int claimedFrame(int process, int span) {
    return frameOf(entry(process, span) == ABSENT ? parked(process, span) : entry(process, span));
  }

  int tlbEntry(int cpu, int process, int span) {
    return tlbs[cpu * areas.length + process * spans + span];
  }

  void setTlbEntry(int cpu, int process, int span, int entry) {
    tlbs[cpu * areas.length + process * spans + span] = entry;
  }

  void flushEverywhere(int process, int span) {
    for (int cpu = 0; cpu < plan.cpus(); cpu++) {
      setTlbEntry(cpu, process, span, ABSENT);
    }
  }

  int nicEntry(int process, int span) {
    return nicTable[process * spans + span];
  }

  void setNicEntry(int process, int span, int entry) {
    nicTable[process * spans + span] = entry;
  }

  IntStream processes() {
    return IntStream.range(0, plan.processes().size());
  }

  int[] framesByProcess(int span) {
    return processes().map(process -> frameOf(entry(process, span))).toArray();
  }

  int[] framesByCpu(int process, int span) {
    return IntStream.range(0, plan.cpus())
        .map(cpu -> frameOf(tlbEntry(cpu, process, span)))
        .toArray();
  }

  int newFrame(int span) {
    frames.add(new int[plan.spans().get(span).slots()]);
    return frames.size() - 1;
  }

  int copyOf(int frame) {
    frames.add(frames.get(frame).clone());
    return frames.size() - 1;
  }

  /** No frame reads as zeros. */
  int load(int frame, int slot) {
    return frame < 0 ? 0 : frames.get(frame)[slot];
  }

  void store(int frame, int slot, int value) {
    frames.get(frame)[slot] = value;
  }

  private static int[] absent(int length) {
    int[] entries = new int[length];
    Arrays.fill(entries, ABSENT);
    return entries;
  }
}
