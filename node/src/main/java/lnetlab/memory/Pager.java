package lnetlab.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import lnetlab.core.state.Shared;

/** The kernel's part in memory: fork, exit, and write faults, which it takes one step at a time. */
final class Pager implements Shared {
  /** The handler of the faults that the NIC causes, in place of a thread. */
  private static final int DEVICE = -1;

  /**
   * A copy-on-write fault under way.
   *
   * @param step how many steps after the copy are done
   * @param flushing the CPUs that have yet to flush, one bit each
   */
  private record Fault(
      int thread, int process, int page, int oldFrame, int newFrame, int step, long flushing) {
    Fault at(int newStep, long newFlushing) {
      return new Fault(thread, process, page, oldFrame, newFrame, newStep, newFlushing);
    }
  }

  private final MemoryPlan plan;
  private final Translations memory;
  private final List<Fault> faults;

  Pager(MemoryPlan plan, Translations memory) {
    this.plan = plan;
    this.memory = memory;
    faults = new ArrayList<>();
  }

  void map(int process, int page) {
    if (memory.entry(process, page) == Translations.ABSENT && !isFaulting(process, page)) {
      memory.setEntry(process, page, Translations.entryFor(memory.newFrame(), true));
    }
  }

  void fork(int parent, int child) {
    for (int page = 0; page < plan.pages().size(); page++) {
      int entry = memory.entry(parent, page);
      int frame = Translations.frameOf(entry);
      MemorySettings.Mapping mapping = plan.pages().get(page);
      if (entry == Translations.ABSENT || mapping == MemorySettings.Mapping.DONTFORK) {
        continue;
      }
      if (mapping == MemorySettings.Mapping.SHARED) {
        memory.setEntry(child, page, entry);
      } else if (copiesPinned() && memory.isHeld(frame, page, MemorySettings.Dma.PIN)) {
        memory.setEntry(child, page, Translations.entryFor(memory.copyOf(frame), true));
      } else {
        memory.setEntry(parent, page, Translations.entryFor(frame, false));
        memory.flushEverywhere(parent, page);
        memory.setEntry(child, page, Translations.entryFor(frame, false));
      }
    }
  }

  void exit(int process) {
    while (isFaulting(process)) {
      finish(indexOf(fault -> fault.process() == process));
    }
    for (int page = 0; page < plan.pages().size(); page++) {
      memory.setEntry(process, page, Translations.ABSENT);
      memory.flushEverywhere(process, page);
    }
  }

  /** The first step of a write fault: it keeps a frame that nobody else needs, or copies it. */
  StepKind beginFault(int thread, int process, int page) {
    int frame = Translations.frameOf(memory.entry(process, page));
    if (isExclusive(frame, page)) {
      memory.setEntry(process, page, Translations.entryFor(frame, true));
      return StepKind.UNPROTECT;
    }
    faults.add(new Fault(thread, process, page, frame, memory.copyOf(frame), 0, 0));
    return StepKind.COPY;
  }

  /** A fault keeps its old frame mapped until its last flush is done. */
  private boolean isExclusive(int frame, int page) {
    return IntStream.of(memory.framesByProcess(page)).filter(mapped -> mapped == frame).count() == 1
        && indexOf(fault -> fault.oldFrame() == frame) < 0
        && !(copiesPinned() && memory.isHeld(frame, page, MemorySettings.Dma.REFERENCE));
  }

  StepKind continueFault(int thread) {
    return advance(indexOf(fault -> fault.thread() == thread));
  }

  private StepKind advance(int index) {
    Fault fault = faults.get(index);
    MemorySettings.FaultStep step = plan.settings().cow().steps().get(fault.step());
    long flushing = 0;
    switch (step) {
      case CLEAR -> install(fault, Translations.ABSENT);
      case MAP_READ_ONLY -> install(fault, Translations.entryFor(fault.newFrame(), false));
      case MAP_WRITABLE, UNPROTECT -> install(fault, Translations.entryFor(fault.newFrame(), true));
      case FLUSH -> flushing = otherCpus(fault);
    }
    update(index, fault.at(fault.step() + 1, flushing));
    return switch (step) {
      case CLEAR -> StepKind.CLEAR;
      case MAP_READ_ONLY, MAP_WRITABLE -> StepKind.REMAP;
      case UNPROTECT -> StepKind.UNPROTECT;
      case FLUSH -> StepKind.SHOOTDOWN;
    };
  }

  private void install(Fault fault, int entry) {
    memory.setEntry(fault.process(), fault.page(), entry);
    if (fault.thread() != DEVICE) {
      memory.setTlbEntry(
          plan.threads().get(fault.thread()).cpu(),
          fault.process(),
          fault.page(),
          Translations.ABSENT);
    }
  }

  private long otherCpus(Fault fault) {
    long cpus = 0;
    for (MemoryPlan.ThreadPlan thread : plan.threads()) {
      cpus |= thread.process() == fault.process() ? 1L << thread.cpu() : 0;
    }
    return fault.thread() == DEVICE
        ? cpus
        : cpus & ~(1L << plan.threads().get(fault.thread()).cpu());
  }

  /** The CPUs that have a flush to take, one bit each. */
  long pendingFlushes() {
    return faults.stream().mapToLong(Fault::flushing).reduce(0, (a, b) -> a | b);
  }

  void flush(int cpu) {
    flush(indexOf(fault -> (fault.flushing() >> cpu & 1) == 1), cpu);
  }

  private void flush(int index, int cpu) {
    Fault fault = faults.get(index);
    memory.setTlbEntry(cpu, fault.process(), fault.page(), Translations.ABSENT);
    update(index, fault.at(fault.step(), fault.flushing() & ~(1L << cpu)));
  }

  private void update(int index, Fault fault) {
    if (fault.flushing() == 0 && fault.step() == plan.settings().cow().steps().size()) {
      faults.remove(index);
    } else {
      faults.set(index, fault);
    }
  }

  /** Serves the NIC, which waits for any fault that is under way and then for its own. */
  void faultIn(int process, int page, boolean write) {
    while (true) {
      int entry = memory.entry(process, page);
      if (isFaulting(process, page)) {
        finish(indexOf(fault -> fault.process() == process && fault.page() == page));
      } else if (write && entry != Translations.ABSENT && !Translations.isWritable(entry)) {
        beginFault(DEVICE, process, page);
      } else {
        return;
      }
    }
  }

  private void finish(int index) {
    int before = faults.size();
    while (faults.size() == before) {
      long flushing = faults.get(index).flushing();
      if (flushing == 0) {
        advance(index);
      } else {
        flush(index, Long.numberOfTrailingZeros(flushing));
      }
    }
  }

  /** The frame that a process has for a page, counting an entry that is cleared just now. */
  int settledFrame(int process, int page) {
    int index = indexOf(fault -> fault.process() == process && fault.page() == page);
    int frame = Translations.frameOf(memory.entry(process, page));
    return frame < 0 && index >= 0 ? faults.get(index).newFrame() : frame;
  }

  boolean isInFault(int thread) {
    return indexOf(fault -> fault.thread() == thread) >= 0;
  }

  boolean awaitsFlush(int thread) {
    return indexOf(fault -> fault.thread() == thread && fault.flushing() != 0) >= 0;
  }

  boolean isFaulting(int process) {
    return indexOf(fault -> fault.process() == process) >= 0;
  }

  boolean isFaulting(int process, int page) {
    return indexOf(fault -> fault.process() == process && fault.page() == page) >= 0;
  }

  private boolean copiesPinned() {
    return plan.settings().fork() == MemorySettings.Fork.COPY_PINNED;
  }

  private int indexOf(Predicate<Fault> wanted) {
    for (int i = 0; i < faults.size(); i++) {
      if (wanted.test(faults.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
