package lnetlab.memory;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import lnetlab.core.state.State;
import lnetlab.kernel.Kernel;
import lnetlab.memory.Translations.Area;

/** Runs the threads' scripts, one step at a time. */
final class Threads implements State {
  private static final int NOT_STARTED = -1;
  private static final int NO_SPAN = -1;

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Registrations registrations;
  private final Updates updates;
  private final Pager pager;
  private final Transfers transfers;

  /** Each thread's next instruction. */
  private final int[] positions;

  /** The threads that exit, exec or a segfault has ended. */
  private final BitSet killed = new BitSet();

  /** The locks that are held, as (process, lock). */
  private final BitSet locks = new BitSet();

  Threads(
      Kernel kernel,
      MemoryPlan plan,
      Translations memory,
      Registrations registrations,
      Updates updates,
      Pager pager,
      Transfers transfers) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.registrations = registrations;
    this.updates = updates;
    this.pager = pager;
    this.transfers = transfers;
    positions = plan.threads().stream().mapToInt(unused -> NOT_STARTED).toArray();
  }

  void start(int thread) {
    positions[thread] = Math.max(positions[thread], 0);
  }

  /** Whether it has instructions left, and waits for no transfer. */
  private boolean isRunning(int thread) {
    return !killed.get(thread)
        && positions[thread] != NOT_STARTED
        && positions[thread] < plan.threads().get(thread).script().size()
        && !transfers.isUnderWay(thread);
  }

  private boolean isDone(int thread) {
    return killed.get(thread)
        || (positions[thread] == plan.threads().get(thread).script().size()
            && !transfers.isUnderWay(thread)
            && !updates.isInKernel(thread));
  }

  int unfinished() {
    return (int) IntStream.range(0, positions.length).filter(this::isRunning).count();
  }

  boolean canStep(int thread) {
    if (updates.isInKernel(thread)) {
      return !updates.awaitsFlush(thread);
    } else if (!isRunning(thread)) {
      return false;
    }
    int process = processOf(thread);
    MemoryPlan.Instruction next = nextOf(thread);
    return switch (next.kind()) {
      case LOCK -> !locks.get(lockBit(process, next.subject()));
      case WAIT -> isDone(next.subject());
      case FORK, EXIT, EXEC -> !updates.isBusy(process, pager.everything());
      case MAP -> isFree(process, next);
      case UNMAP, DISCARD, PROTECT -> !updates.isBusy(process, next.spans());
      case MIGRATE -> memory.processes().noneMatch(each -> updates.isBusy(each, next.spans()));
      case READ, WRITE -> canFault(thread, next);
      case REGISTER, PUT, GET ->
          !needsRegistration(process, next)
              || (!updates.isRearranging(process, next.spans()) && canFault(thread, next));
      case DEREGISTER, UNLOCK, START -> true;
      default -> throw new IllegalStateException(next.kind() + " is no instruction");
    };
  }

  /** An address is given out again only when it has been unmapped. */
  private boolean isFree(int process, MemoryPlan.Instruction next) {
    return !updates.isRearranging(process, next.spans())
        && (next.value() == 0
            || next.spans().all().noneMatch(span -> memory.area(process, span).isMapped()));
  }

  private boolean canFault(int thread, MemoryPlan.Instruction next) {
    int span = firstBarredSpan(thread, next);
    return span == NO_SPAN || !updates.isBusy(processOf(thread), Spans.one(span));
  }

  private boolean needsRegistration(int process, MemoryPlan.Instruction next) {
    return registrations.find(process, next) == Registrations.NONE;
  }

  StepKind step(int thread) {
    if (updates.isInKernel(thread)) {
      return updates.continueFor(thread);
    }
    int process = processOf(thread);
    MemoryPlan.Instruction next = nextOf(thread);
    int barred = firstBarredSpan(thread, next);
    if (barred == NO_SPAN) {
      positions[thread]++;
      execute(thread, process, next);
      return next.kind();
    }
    Area area = memory.area(process, barred);
    if (area == Area.WRITABLE || (area == Area.READ_ONLY && next.kind() != StepKind.WRITE)) {
      return pager.beginFault(thread, process, barred);
    }
    int page = plan.pageIn(next.subject(), barred);
    kernel.note(
        area == Area.NEVER_MAPPED
            ? new MemoryFact.Segfaulted(
                thread, next.subject(), page, memory.framesByProcess(barred))
            : new MemoryFact.Forbidden(
                thread,
                next.subject(),
                page,
                area == Area.READ_ONLY
                    ? MemoryFact.Refusal.READ_ONLY
                    : MemoryFact.Refusal.UNMAPPED));
    exit(process);
    return next.kind();
  }

  private void execute(int thread, int process, MemoryPlan.Instruction next) {
    switch (next.kind()) {
      case READ, WRITE -> next.spans().all().forEach(span -> access(thread, next, span));
      case LOCK -> locks.set(lockBit(process, next.subject()));
      case UNLOCK -> locks.clear(lockBit(process, next.subject()));
      case REGISTER -> registrations.obtain(thread, process, next);
      case FORK -> fork(process, next.subject());
      case START -> start(next.subject());
      case WAIT -> {}
      case EXIT -> exit(process);
      case EXEC -> exec(thread, process);
      case PUT, GET -> transfers.begin(thread, next);
      default -> changeRegion(thread, process, next);
    }
  }

  private void changeRegion(int thread, int process, MemoryPlan.Instruction next) {
    Spans spans = next.spans();
    if (next.kind() != StepKind.MAP || next.value() != 0) {
      kernel.note(
          new MemoryFact.RegionChanged(
              thread,
              next.kind(),
              next.subject(),
              plan.pageIn(next.subject(), spans.first()),
              plan.pagesIn(spans) - 1,
              next.value() != 0));
    }
    switch (next.kind()) {
      case MAP -> {
        registrations.onMapped(process, next.subject());
        pager.map(process, spans);
      }
      case UNMAP -> pager.unmap(thread, process, spans);
      case DISCARD -> pager.discard(thread, process, spans);
      case PROTECT -> pager.protect(thread, process, spans, next.value() != 0);
      case MIGRATE -> pager.migrate(thread, process, next.subject(), spans);
      case DEREGISTER -> transfers.deregister(process, next.subject());
      default -> throw new IllegalStateException(next.kind() + " changes no region");
    }
  }

  /** The first span that the instruction cannot yet use as it wants to, by TLB or by table. */
  private int firstBarredSpan(int thread, MemoryPlan.Instruction next) {
    int process = processOf(thread);
    int cpu = plan.threads().get(thread).cpu();
    IntPredicate barred =
        switch (next.kind()) {
          case READ ->
              span ->
                  memory.tlbEntry(cpu, process, span) == Translations.ABSENT
                      && memory.entry(process, span) == Translations.ABSENT;
          case WRITE ->
              span ->
                  !Translations.isWritable(memory.tlbEntry(cpu, process, span))
                      && !Translations.isWritable(memory.entry(process, span));
          case REGISTER, PUT, GET ->
              needsRegistration(process, next) ? span -> barsRegistration(process, span) : null;
          default -> null;
        };
    return barred == null ? NO_SPAN : next.spans().all().filter(barred).findFirst().orElse(NO_SPAN);
  }

  /** A new registration gives the process its own frame first. */
  private boolean barsRegistration(int process, int span) {
    int entry = memory.entry(process, span);
    return entry == Translations.ABSENT
        || (memory.area(process, span) == Area.READ_ONLY
            ? !pager.isExclusive(Translations.frameOf(entry), span)
            : !Translations.isWritable(entry));
  }

  private void access(int thread, MemoryPlan.Instruction next, int span) {
    int process = processOf(thread);
    int cpu = plan.threads().get(thread).cpu();
    boolean write = next.kind() == StepKind.WRITE;
    int entry = memory.tlbEntry(cpu, process, span);
    if (entry == Translations.ABSENT || (write && !Translations.isWritable(entry))) {
      entry = memory.entry(process, span);
      memory.setTlbEntry(cpu, process, span, entry);
    }
    int frame = Translations.frameOf(entry);
    int slot = plan.regions().get(next.subject()).slotOn(span);
    if (write) {
      memory.store(frame, slot, next.value());
    }
    kernel.note(
        new MemoryFact.Accessed(
            thread,
            process,
            next.subject(),
            plan.pageIn(next.subject(), span),
            plan.morePages(span),
            write,
            memory.load(frame, slot),
            frame,
            Translations.frameOf(memory.entry(process, span)),
            memory.framesByCpu(process, span)));
  }

  private void fork(int parent, int child) {
    kernel.note(new MemoryFact.Forked(parent, child));
    pager.fork(parent, child);
    threadsOf(child)
        .filter(thread -> plan.threads().get(thread).startsWithProcess())
        .forEach(this::start);
  }

  private void exit(int process) {
    pager.exit(process);
    threadsOf(process).forEach(killed::set);
  }

  /** The caller goes on alone, as the new program. */
  private void exec(int thread, int process) {
    threadsOf(process)
        .filter(other -> other != thread && positions[other] != NOT_STARTED)
        .forEach(killed::set);
    for (int lock = 0; lockBit(process, lock) < locks.length(); lock++) {
      locks.clear(lockBit(process, lock));
    }
    pager.exec(thread, process);
  }

  private IntStream threadsOf(int process) {
    return IntStream.range(0, positions.length).filter(thread -> processOf(thread) == process);
  }

  private MemoryPlan.Instruction nextOf(int thread) {
    return plan.threads().get(thread).script().get(positions[thread]);
  }

  private int processOf(int thread) {
    return plan.threads().get(thread).process();
  }

  private int lockBit(int process, int lock) {
    return lock * plan.processes().size() + process;
  }
}
