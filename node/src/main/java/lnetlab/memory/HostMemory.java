package lnetlab.memory;

import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Action;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Durable;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Lnet;
import lnetlab.net.Content;
import lnetlab.rpc.DirectIo;

/**
 * A node's processes. Each microsecond, one thread or one CPU with a flush pending takes a step:
 * the first in the scenario's order that is not blocked, or else the chooser's pick.
 */
public final class HostMemory implements BufferOwner, DirectIo, Shared {
  private static final long STEP_TIME = Time.MICROSECOND;
  private static final int NO_THREAD = -1;

  /** Time for the next step, after starting the thread if one is named. */
  public record Tick(int starting) implements Action {}

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Payload payload;
  private final Updates updates;
  private final Transfers transfers;
  private final Threads threads;
  private final BitSet turnsTaken = new BitSet();
  private boolean ticking;

  public HostMemory(
      Kernel kernel, MemoryPlan plan, Payload payload, Lnet lnet, Workload.Issuer files) {
    this.kernel = kernel;
    this.plan = plan;
    this.payload = payload;
    Translations memory = new Translations(kernel, plan);
    Registrations registrations = new Registrations(kernel, plan, memory);
    updates = new Updates(kernel, plan, memory, registrations);
    Pager pager = new Pager(kernel, plan, memory, registrations, updates);
    Device device = new Device(kernel, plan, memory, registrations, updates, pager);
    transfers = new Transfers(kernel, plan, registrations, device, lnet, files);
    threads = new Threads(kernel, plan, memory, registrations, updates, pager, transfers);
    // Processes die with the power, and nothing starts them again.
    if (kernel.durable().get(Durable.PROCESSES_STARTED) == 0) {
      for (MemoryPlan.ThreadPlan thread : plan.threads()) {
        if (thread.at() != NamedTimes.NONE) {
          kernel.after(0, Hold.until(thread.at()), new Tick(plan.threads().indexOf(thread)));
        }
      }
    }
  }

  public void onTick(Tick tick) {
    if (tick.starting() != NO_THREAD) {
      kernel.durable().set(Durable.PROCESSES_STARTED, 1);
      threads.start(tick.starting());
    } else {
      ticking = false;
      List<Integer> ready = readyActors();
      if (ready.isEmpty()) {
        return;
      }
      step(pick(ready));
    }
    keepTicking();
  }

  private void keepTicking() {
    if (!ticking) {
      ticking = true;
      kernel.after(STEP_TIME, Hold.NONE, new Tick(NO_THREAD));
    }
  }

  /** An actor is a thread's number, or the complement of a CPU's. Flushes come first. */
  private List<Integer> readyActors() {
    long flushes = updates.pendingFlushes();
    return IntStream.concat(
            IntStream.range(0, plan.cpus())
                .filter(cpu -> (flushes >> cpu & 1) == 1)
                .map(cpu -> ~cpu),
            IntStream.range(0, plan.threads().size()).filter(threads::canStep))
        .boxed()
        .toList();
  }

  private int pick(List<Integer> ready) {
    int firstTurn = turnsTaken.nextClearBit(0);
    if (firstTurn < plan.order().size()) {
      // A flush that the order does not hold back arrives at once.
      for (int actor : ready) {
        if (actor < 0 && nextTurnOf(actor) < 0) {
          return actor;
        }
      }
      for (int turn = firstTurn;
          turn < plan.order().size();
          turn = turnsTaken.nextClearBit(turn + 1)) {
        if (ready.contains(actorOf(turn))) {
          return actorOf(turn);
        }
      }
    }
    return ready.get(ready.size() == 1 ? 0 : kernel.chooser().next(ready.size()));
  }

  private void step(int actor) {
    StepKind step = StepKind.FLUSH;
    if (actor < 0) {
      updates.flush(~actor);
    } else {
      step = threads.step(actor);
    }
    kernel.note(new MemoryFact.Stepped(actor < 0 ? ~actor : actor, step));
    int turn = nextTurnOf(actor);
    if (turn >= 0 && plan.order().get(turn).step() == step) {
      turnsTaken.set(turn);
    }
  }

  private int nextTurnOf(int actor) {
    return IntStream.range(0, plan.order().size())
        .filter(turn -> !turnsTaken.get(turn) && actorOf(turn) == actor)
        .findFirst()
        .orElse(-1);
  }

  private int actorOf(int turn) {
    MemoryPlan.Turn wanted = plan.order().get(turn);
    return wanted.step() == StepKind.FLUSH ? ~wanted.actor() : wanted.actor();
  }

  @Override
  public Content read(Buffer buffer) {
    UserBuffer own = (UserBuffer) buffer;
    PageValues values = send(own.thread(), own.op(), own.part());
    return own.sink() ? Content.blank(own.size()) : payload.contentOf(own.op(), own.size(), values);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    UserBuffer own = (UserBuffer) buffer;
    OpId owner = payload.ownerOf(content);
    PageValues values =
        transfers.access(own.thread(), own.op(), own.part(), OptionalInt.of(PageValues.of(owner)));
    kernel.note(new OpFact.DataLanded(own.op(), owner, own.sink(), values));
    keepTicking();
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    finish(((UserBuffer) buffer).thread(), status, health);
  }

  @Override
  public StreamPlan streamOf(int thread) {
    return transfers.streamOf(thread);
  }

  @Override
  public PageValues peek(int thread, int part) {
    return transfers.peek(thread, part);
  }

  @Override
  public PageValues send(int thread, OpId op, int part) {
    PageValues values = transfers.access(thread, op, part, OptionalInt.empty());
    keepTicking();
    return values;
  }

  @Override
  public void receive(int thread, OpId op, int part, OpId owner) {
    transfers.access(thread, op, part, OptionalInt.of(owner.isNone() ? 0 : PageValues.of(owner)));
    keepTicking();
  }

  @Override
  public boolean hasFailed(int thread) {
    return transfers.hasFailed(thread);
  }

  @Override
  public void finish(int thread, int status, Health health) {
    transfers.onEnded(thread, status, health);
    keepTicking();
  }

  /** The threads that wait for something other than a transfer. */
  public int blockedThreads() {
    return threads.unfinished();
  }
}
