package lnetlab.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;
import lnetlab.memory.MemorySettings.UpdateStep;

/**
 * The changes to page tables that are under way. Each goes one step at a time, and waits at a flush
 * until every other CPU has dropped its entries.
 */
final class Updates implements Shared {
  /** The handler of the faults that the NIC causes, in place of a thread. */
  static final int DEVICE = -1;

  /** Why entries change. */
  enum Kind {
    COPY_ON_WRITE,
    UNMAP,
    DISCARD,
    PROTECT,
    MIGRATE
  }

  /**
   * A change under way.
   *
   * @param oldFrame for a copy, the frame that it leaves
   * @param step how many of its steps are done
   * @param flushing the CPUs that have yet to flush, one bit each
   */
  private record Update(
      Kind kind,
      int thread,
      int process,
      Spans spans,
      int oldFrame,
      int newFrame,
      int step,
      long flushing) {
    Update at(int newStep, long newFlushing) {
      return new Update(kind, thread, process, spans, oldFrame, newFrame, newStep, newFlushing);
    }

    /** A frame moves for every process that maps it. */
    boolean concerns(int other) {
      return other == process || kind == Kind.MIGRATE;
    }
  }

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Registrations registrations;
  private final List<Update> updates = new ArrayList<>();

  Updates(Kernel kernel, MemoryPlan plan, Translations memory, Registrations registrations) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.registrations = registrations;
  }

  void beginCopy(int thread, int process, int span, int frame) {
    updates.add(
        new Update(
            Kind.COPY_ON_WRITE,
            thread,
            process,
            Spans.one(span),
            frame,
            memory.copyOf(frame),
            0,
            0));
  }

  void begin(Kind kind, int thread, int process, Spans spans) {
    updates.add(new Update(kind, thread, process, spans, -1, -1, 0, 0));
  }

  private List<UpdateStep> stepsOf(Update update) {
    return switch (update.kind()) {
      case COPY_ON_WRITE -> plan.settings().cow().steps();
      case UNMAP, DISCARD -> List.of(UpdateStep.CLEAR, UpdateStep.FLUSH);
      case PROTECT -> List.of(UpdateStep.FLUSH);
      case MIGRATE -> List.of(UpdateStep.CLEAR, UpdateStep.FLUSH, UpdateStep.MOVE);
    };
  }

  StepKind continueFor(int thread) {
    return advance(indexOf(update -> update.thread() == thread));
  }

  private StepKind advance(int index) {
    Update update = updates.get(index);
    UpdateStep step = stepsOf(update).get(update.step());
    int first = update.spans().first();
    long flushing = 0;
    switch (step) {
      case CLEAR -> update.spans().all().forEach(span -> clear(update, span));
      case MAP_READ_ONLY ->
          memory.setEntry(update.process(), first, Translations.entryFor(update.newFrame(), false));
      case MAP_WRITABLE, UNPROTECT ->
          memory.setEntry(
              update.process(),
              first,
              memory.fullEntry(update.process(), first, update.newFrame()));
      case MOVE -> update.spans().all().forEach(span -> move(update.process(), span));
      case FLUSH -> flushing = otherCpus(update);
    }
    if (update.thread() != DEVICE) {
      dropEntries(cpuOf(update.thread()), update);
    }
    record(index, update.at(update.step() + 1, flushing));
    return switch (step) {
      case CLEAR -> StepKind.CLEAR;
      case MAP_READ_ONLY, MAP_WRITABLE, MOVE -> StepKind.REMAP;
      case UNPROTECT -> StepKind.UNPROTECT;
      case FLUSH -> StepKind.SHOOTDOWN;
    };
  }

  private void clear(Update update, int span) {
    if (update.kind() == Kind.COPY_ON_WRITE) {
      memory.setEntry(update.process(), span, Translations.ABSENT);
    } else if (update.kind() != Kind.MIGRATE) {
      memory.park(update.process(), span);
    } else if (canMove(update.process(), span)) {
      claimants(memory.claimedFrame(update.process(), span), span)
          .forEach(process -> memory.park(process, span));
    }
  }

  /** A pin, or any other reference, keeps a frame where it is. */
  boolean canMove(int process, int span) {
    int frame = memory.claimedFrame(process, span);
    return frame >= 0 && !registrations.holds(frame, span);
  }

  private void move(int process, int span) {
    int frame = memory.claimedFrame(process, span);
    int[] mappers = claimants(frame, span).toArray();
    if (frame < 0
        || IntStream.of(mappers).anyMatch(each -> memory.entry(each, span) != Translations.ABSENT)
        || registrations.holds(frame, span)) {
      return;
    }
    int copy = memory.copyOf(frame);
    for (int each : mappers) {
      boolean writable = Translations.isWritable(memory.parked(each, span));
      memory.setParked(each, span, Translations.ABSENT);
      memory.setEntry(each, span, Translations.entryFor(copy, writable));
    }
  }

  IntStream claimants(int frame, int span) {
    return memory.processes().filter(process -> memory.claimedFrame(process, span) == frame);
  }

  private int cpuOf(int thread) {
    return plan.threads().get(thread).cpu();
  }

  private long otherCpus(Update update) {
    long cpus = 0;
    for (MemoryPlan.ThreadPlan thread : plan.threads()) {
      cpus |= update.concerns(thread.process()) ? 1L << thread.cpu() : 0;
    }
    return update.thread() == DEVICE ? cpus : cpus & ~(1L << cpuOf(update.thread()));
  }

  /** The CPUs that have a flush to take, one bit each. */
  long pendingFlushes() {
    return updates.stream().mapToLong(Update::flushing).reduce(0, (a, b) -> a | b);
  }

  void flush(int cpu) {
    flush(indexOf(update -> (update.flushing() >> cpu & 1) == 1), cpu);
  }

  private void flush(int index, int cpu) {
    Update update = updates.get(index);
    dropEntries(cpu, update);
    record(index, update.at(update.step(), update.flushing() & ~(1L << cpu)));
  }

  private void dropEntries(int cpu, Update update) {
    for (int process : memory.processes().filter(update::concerns).toArray()) {
      update
          .spans()
          .all()
          .forEach(span -> memory.setTlbEntry(cpu, process, span, Translations.ABSENT));
    }
  }

  private void record(int index, Update update) {
    if (update.flushing() != 0 || update.step() < stepsOf(update).size()) {
      updates.set(index, update);
      return;
    }
    updates.remove(index);
    if (update.kind() == Kind.UNMAP || update.kind() == Kind.DISCARD) {
      update
          .spans()
          .all()
          .filter(span -> frees(update, span))
          .forEach(span -> memory.setParked(update.process(), span, Translations.ABSENT));
      kernel.note(
          new MemoryFact.Freed(
              update.process(),
              plan.spans().get(update.spans().first()).firstPage(),
              plan.pagesIn(update.spans()) - 1,
              update.kind() == Kind.UNMAP));
    }
  }

  /** Shared memory keeps its frames through a discard. */
  private boolean frees(Update update, int span) {
    return update.kind() == Kind.UNMAP || (update.kind() == Kind.DISCARD && !plan.isShared(span));
  }

  /** Takes all that is left of the changes to these spans at once. */
  void finish(int process, Spans spans) {
    while (isBusy(process, spans)) {
      int index = indexOf(process, spans);
      long flushing = updates.get(index).flushing();
      if (flushing == 0) {
        advance(index);
      } else {
        flush(index, Long.numberOfTrailingZeros(flushing));
      }
    }
  }

  /** The frame that a process has for a span, counting an entry that is cleared just now. */
  int settledFrame(int process, int span) {
    int index = indexOf(process, Spans.one(span));
    if (index < 0 || memory.entry(process, span) != Translations.ABSENT) {
      return memory.claimedFrame(process, span);
    }
    Update update = updates.get(index);
    return update.kind() == Kind.COPY_ON_WRITE
        ? update.newFrame()
        : frees(update, span) ? -1 : memory.claimedFrame(process, span);
  }

  /** A copy keeps its old frame in use until its last flush is done. */
  boolean isLeaving(int frame) {
    return indexOf(update -> update.oldFrame() == frame) >= 0;
  }

  boolean isInKernel(int thread) {
    return indexOf(update -> update.thread() == thread) >= 0;
  }

  boolean awaitsFlush(int thread) {
    return indexOf(update -> update.thread() == thread && update.flushing() != 0) >= 0;
  }

  boolean isBusy(int process, Spans spans) {
    return indexOf(process, spans) >= 0;
  }

  /** Whether something other than a write fault is changing these spans. */
  boolean isRearranging(int process, Spans spans) {
    return indexOf(
            update ->
                update.kind() != Kind.COPY_ON_WRITE
                    && update.concerns(process)
                    && update.spans().overlaps(spans))
        >= 0;
  }

  private int indexOf(int process, Spans spans) {
    return indexOf(update -> update.concerns(process) && update.spans().overlaps(spans));
  }

  private int indexOf(Predicate<Update> wanted) {
    for (int i = 0; i < updates.size(); i++) {
      if (wanted.test(updates.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
