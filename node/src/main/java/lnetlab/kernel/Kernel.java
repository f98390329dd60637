package lnetlab.kernel;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import lnetlab.core.address.Directory;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FaultHidden;
import lnetlab.core.state.Constant;
import lnetlab.core.time.Action;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.net.ActiveFaults;
import lnetlab.net.Sampling;
import lnetlab.net.Transit;
import org.jspecify.annotations.Nullable;

/**
 * One boot of a node, as its layers see it: the time, and ways to record facts and queue work.
 *
 * <p>All copies of a node have the same kernel, so that they can share layers which refer to it.
 * What changes is in a {@link KernelState}, which the copy that is taking a step hands in.
 */
public final class Kernel implements Constant {
  /** Orders from here on are free for events whose place must not depend on when they were made. */
  private static final long FIRST_FIXED_ORDER = 1L << 30;

  private static final Alarm ALARM = new Alarm();

  private final int node;
  private final long seed;
  private final Directory directory;
  private final long workDelay;
  private final Environment environment;
  private final HostChooser chooser;
  private KernelState state;

  public Kernel(
      int node,
      KernelState state,
      long seed,
      Directory directory,
      long workDelay,
      Environment environment,
      HostChooser chooser) {
    this.node = node;
    this.state = state;
    this.seed = seed;
    this.directory = directory;
    this.workDelay = workDelay;
    this.environment = environment;
    this.chooser = chooser;
  }

  /** Goes on as the kernel of the copy of the node that has this state. */
  public void serve(KernelState own) {
    if (state != own) {
      state = own;
    }
  }

  public int node() {
    return node;
  }

  public int boot() {
    return state.boot;
  }

  public long seed() {
    return seed;
  }

  public long now() {
    return state.now;
  }

  /** The driver keeps its deadlines in whole seconds. */
  public long seconds() {
    return state.now / Time.SECOND;
  }

  /** When a named time is, or {@link Time#NEVER} while that is unknown. */
  public long timeOf(int slot) {
    return environment.namedTimes().timeOf(slot);
  }

  public Durable durable() {
    return state.durable;
  }

  public HostChooser chooser() {
    return chooser;
  }

  /** The fault with this number in the scenario. */
  public HostFault fault(int number) {
    return state.faults.get(indexOf(number));
  }

  private int indexOf(int number) {
    return Collections.binarySearch(
        state.faults,
        new HostFault.Pause(number, false),
        Comparator.comparingInt(HostFault::number));
  }

  public void setFaults(List<HostFault> faults) {
    state.faults = faults;
    state.preempts = null;
  }

  public void advanceTo(long time) {
    state.now = time;
  }

  public void note(Fact fact) {
    environment.add(state.now, node, fact);
  }

  /** Whether anything listens for the {@link Detail} that is due now. */
  public boolean wantsDetail() {
    return environment.wantsDetail(state.now);
  }

  public FailLoc failLoc() {
    return state.failLoc;
  }

  @SuppressWarnings("ReferenceEquality") // What a boot has yet to take over must not be wiped.
  public void setFailLoc(FailLoc changed) {
    if (changed == state.failLoc) {
      return;
    }
    state.failLoc = changed;
    state.durable.set(Durable.FAIL_LOC, changed.word());
    state.durable.set(Durable.FAIL_LOC_HITS, changed.hits());
    state.durable.set(Durable.FAIL_LOC_DRAWS, changed.draws());
  }

  public void after(long delay, Hold hold, Action action) {
    environment.schedule(Event.onNode(node, state.now + delay, state.nextOrder++, hold, action));
  }

  /** Takes up an event that was put off. One that is not yet due keeps its time and place. */
  public void resume(Event event) {
    if (event.time() >= state.now) {
      environment.schedule(event);
    } else {
      after(0, Hold.NONE, event.action());
    }
  }

  /** Queues work for the host, which takes a moment to get to it. */
  public void queueWork(Hold hold, Action action) {
    after(workDelay, hold, action);
  }

  /** Schedules with an order of the caller's own, so a live run and its recording agree. */
  public void atFixedPlace(long time, int slot, int place, Action action) {
    environment.schedule(
        Event.onNode(node, time, FIRST_FIXED_ORDER + 1 + place, Hold.until(slot), action));
  }

  public void toPort(int port, long time, Transit transit) {
    environment.schedule(Event.onPort(port, time, state.nextOrder++, transit));
  }

  /** Says that a timer was set, so that the alarm is looked at when the step ends. */
  public void wakeAt(long time) {
    state.alarmIsLate |= time < state.alarmAt;
  }

  public boolean isAlarmLate() {
    return state.alarmIsLate;
  }

  /** Makes sure of an alarm at or before the earliest timer. */
  public void setAlarm(long earliest) {
    state.alarmIsLate = false;
    if (earliest < state.alarmAt) {
      state.alarmAt = earliest;
      environment.schedule(Event.onNode(node, earliest, FIRST_FIXED_ORDER, Hold.NONE, ALARM));
    }
  }

  public Directory directory() {
    return directory;
  }

  /** Whether a fault or a search could preempt a thread. */
  public boolean mayStall() {
    return !state.faults.isEmpty() || chooser.mayStall();
  }

  /** Whether the alarm is due. */
  public boolean takeAlarm() {
    if (state.now < state.alarmAt) {
      return false;
    }
    state.alarmAt = Time.NEVER;
    state.alarmIsLate = true;
    return true;
  }

  /** How long the thread that is passing this point stalls. */
  public Hold stallAt(PreemptPoint point, OpId op) {
    HostFault.Preempt fault = state.faults.isEmpty() ? null : preemptAt(point, op);
    Hold hold = chooser.stall(node, point, op, fault == null);
    if (fault != null) {
      hold = fault.hold();
    }
    if (!hold.isNone()) {
      note(new HostFact.Stalled(point, op));
    }
    return hold;
  }

  /** Every matching fault counts the thread, and the first that strikes stalls it. */
  private HostFault.@Nullable Preempt preemptAt(PreemptPoint point, OpId op) {
    if (state.preempts == null || !state.preempts.reaches(state.now)) {
      state.preempts =
          ActiveFaults.among(
              state.faults.stream()
                  .filter(HostFault.Preempt.class::isInstance)
                  .map(HostFault.Preempt.class::cast)
                  .toList(),
              environment.namedTimes());
    }
    ActiveFaults<HostFault.Preempt> preempts = state.preempts;
    HostFault.Preempt first = null;
    for (HostFault.Preempt fault : preempts.selecting(op, state.now, environment.namedTimes())) {
      if (fault.point() == point && sample(fault, preempts)) {
        note(
            first == null
                ? new FaultFired(fault.number(), op)
                : new FaultHidden(fault.number(), first.number(), op));
        first = first == null ? fault : first;
      }
    }
    return first;
  }

  private boolean sample(HostFault.Preempt fault, ActiveFaults<HostFault.Preempt> active) {
    Sampling sampling = fault.sampling();
    int place = Durable.faultTally(indexOf(fault.number()));
    long tally = state.durable.get(place);
    if (sampling.isSpent(tally)) {
      active.retire(fault);
      return false;
    }
    boolean struck = sampling.strikes(tally, seed, node);
    state.durable.set(place, sampling.tally(tally, struck));
    return struck;
  }

  /** Records a fact about an operation. It is false if the traffic is no operation's. */
  public boolean noteOf(OpId op, Fact fact) {
    if (!op.isNone()) {
      note(fact);
    }
    return !op.isNone();
  }
}
