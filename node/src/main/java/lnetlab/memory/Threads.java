package lnetlab.memory;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.state.State;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Lnet;

/** Runs the threads' scripts, one step at a time. */
final class Threads implements State {
  private static final int NOT_STARTED = 0;
  private static final int RUNNING = 1;
  private static final int IN_TRANSFER = 2;
  private static final int DONE = 3;
  private static final int NO_PAGE = -1;

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Pager pager;
  private final Lnet lnet;
  private final int[] states;
  private final int[] positions;

  /** The locks that are held, as (process, lock). */
  private final BitSet locks;

  /** The pages that are registered, as (process, page). */
  private final BitSet registered;

  Threads(Kernel kernel, MemoryPlan plan, Translations memory, Pager pager, Lnet lnet) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.pager = pager;
    this.lnet = lnet;
    states = new int[plan.threads().size()];
    positions = new int[states.length];
    locks = new BitSet();
    registered = new BitSet();
  }

  void start(int thread) {
    if (states[thread] == NOT_STARTED) {
      carryOn(thread);
    }
  }

  void onTransferEnded(int thread) {
    if (states[thread] == IN_TRANSFER) {
      carryOn(thread);
    }
  }

  private void carryOn(int thread) {
    states[thread] =
        positions[thread] < plan.threads().get(thread).script().size() ? RUNNING : DONE;
  }

  int unfinished() {
    return (int) IntStream.of(states).filter(state -> state == RUNNING).count();
  }

  boolean canStep(int thread) {
    if (states[thread] != RUNNING) {
      return false;
    }
    if (pager.isInFault(thread)) {
      return !pager.awaitsFlush(thread);
    }
    int process = processOf(thread);
    MemoryPlan.Instruction next = nextOf(thread);
    return switch (next.kind()) {
      case LOCK -> !locks.get(lockBit(process, next));
      case WAIT -> states[next.subject()] == DONE;
      case FORK, EXIT -> !pager.isFaulting(process);
      case READ, WRITE, REGISTER, PUT, GET -> {
        int page = firstBarredPage(thread, next);
        yield page == NO_PAGE || !pager.isFaulting(process, page);
      }
      default -> true;
    };
  }

  StepKind step(int thread) {
    if (pager.isInFault(thread)) {
      return pager.continueFault(thread);
    }
    int process = processOf(thread);
    MemoryPlan.Instruction next = nextOf(thread);
    int barred = firstBarredPage(thread, next);
    if (barred != NO_PAGE && memory.entry(process, barred) != Translations.ABSENT) {
      return pager.beginFault(thread, process, barred);
    }
    if (barred != NO_PAGE) {
      kernel.note(
          new MemoryFact.Segfaulted(
              thread,
              next.subject(),
              barred - regionOf(next).firstPage(),
              memory.framesByProcess(barred)));
      exit(process);
      return next.kind();
    }
    positions[thread]++;
    carryOn(thread);
    execute(thread, process, next);
    return next.kind();
  }

  private void execute(int thread, int process, MemoryPlan.Instruction next) {
    switch (next.kind()) {
      case MAP -> pagesOf(next).forEach(page -> pager.map(process, page));
      case READ, WRITE -> pagesOf(next).forEach(page -> access(thread, next, page));
      case LOCK -> locks.set(lockBit(process, next));
      case UNLOCK -> locks.clear(lockBit(process, next));
      case REGISTER -> register(process, next);
      case FORK -> fork(process, next.subject());
      case START -> start(next.subject());
      case EXIT -> exit(process);
      case PUT, GET -> transfer(thread, process, next);
      default -> {}
    }
  }

  /** The first page that the instruction cannot yet use as it wants to, by TLB or by table. */
  private int firstBarredPage(int thread, MemoryPlan.Instruction next) {
    int process = processOf(thread);
    int cpu = plan.threads().get(thread).cpu();
    IntPredicate barred =
        switch (next.kind()) {
          case READ ->
              page ->
                  memory.tlbEntry(cpu, process, page) == Translations.ABSENT
                      && memory.entry(process, page) == Translations.ABSENT;
          case WRITE ->
              page ->
                  !Translations.isWritable(memory.tlbEntry(cpu, process, page))
                      && !Translations.isWritable(memory.entry(process, page));
          case REGISTER, PUT, GET -> page -> barsRegistration(process, page);
          default -> null;
        };
    return barred == null ? NO_PAGE : pagesOf(next).filter(barred).findFirst().orElse(NO_PAGE);
  }

  /** A new registration gives the process its own frame first. */
  private boolean barsRegistration(int process, int page) {
    int entry = memory.entry(process, page);
    return entry == Translations.ABSENT
        || (!registered.get(registrationBit(process, page)) && !Translations.isWritable(entry));
  }

  private void access(int thread, MemoryPlan.Instruction next, int page) {
    int process = processOf(thread);
    int cpu = plan.threads().get(thread).cpu();
    boolean write = next.kind() == StepKind.WRITE;
    int entry = memory.tlbEntry(cpu, process, page);
    if (entry == Translations.ABSENT || (write && !Translations.isWritable(entry))) {
      entry = memory.entry(process, page);
      memory.setTlbEntry(cpu, process, page, entry);
    }
    int frame = Translations.frameOf(entry);
    int index = page - regionOf(next).firstPage();
    int cell = regionOf(next).firstCell() + index;
    if (write) {
      memory.store(frame, cell, next.value());
    }
    kernel.note(
        new MemoryFact.Accessed(
            thread,
            process,
            next.subject(),
            index,
            write,
            memory.load(frame, cell),
            frame,
            Translations.frameOf(memory.entry(process, page)),
            memory.framesByCpu(process, page)));
  }

  private void register(int process, MemoryPlan.Instruction next) {
    pagesOf(next)
        .forEach(
            page -> {
              if (!registered.get(registrationBit(process, page))
                  && plan.settings().dma().holdsFrames()) {
                memory.setNicEntry(process, page, memory.entry(process, page));
              }
              registered.set(registrationBit(process, page));
            });
  }

  private void transfer(int thread, int process, MemoryPlan.Instruction next) {
    register(process, next);
    states[thread] = IN_TRANSFER;
    boolean get = next.kind() == StepKind.GET;
    UserBuffer buffer =
        new UserBuffer(next.op(), regionOf(next).size(), thread, process, next.subject(), get);
    kernel.note(
        new OpFact.OpStarted(
            next.op(), get ? OpKind.GET : OpKind.PUT, next.peer(), buffer.size(), false));
    Destination peer =
        StreamPlan.Addressing.USUAL.destination(
            kernel.directory().primaryOf(next.peer()), next.op());
    if (get) {
      lnet.get(peer, buffer);
    } else {
      lnet.put(peer, buffer, false);
    }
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
    threadsOf(process).forEach(thread -> states[thread] = DONE);
  }

  private IntStream threadsOf(int process) {
    return IntStream.range(0, states.length).filter(thread -> processOf(thread) == process);
  }

  private IntStream pagesOf(MemoryPlan.Instruction next) {
    int first = regionOf(next).firstPage();
    return next.page() >= 0
        ? IntStream.of(first + next.page())
        : IntStream.range(first, first + regionOf(next).pages());
  }

  private MemoryPlan.Region regionOf(MemoryPlan.Instruction next) {
    return plan.regions().get(next.subject());
  }

  private MemoryPlan.Instruction nextOf(int thread) {
    return plan.threads().get(thread).script().get(positions[thread]);
  }

  private int processOf(int thread) {
    return plan.threads().get(thread).process();
  }

  private int lockBit(int process, MemoryPlan.Instruction next) {
    return next.subject() * plan.processes().size() + process;
  }

  private int registrationBit(int process, int page) {
    return page * plan.processes().size() + process;
  }
}
