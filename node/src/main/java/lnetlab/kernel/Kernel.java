package lnetlab.kernel;

import java.util.List;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.history.FaultFired;
import lnetlab.link.Sampling;
import lnetlab.link.Transit;
import lnetlab.packet.OpId;
import lnetlab.time.Action;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import lnetlab.time.Hold;
import lnetlab.time.Time;

/** One boot of a node, as its layers see it: the time, and ways to record facts and queue work. */
public final class Kernel implements Hashable {
  /** Orders from here on are free for events whose place must not depend on when they were made. */
  private static final long FIRST_FIXED_ORDER = 1L << 30;

  private static final Alarm ALARM = new Alarm();

  private final int node;
  private final int boot;
  private final long seed;
  private final long workDelay;
  private final Durable durable;
  private final Environment environment;
  private final HostChooser chooser;
  private List<HostFault> faults = List.of();
  private long now;
  private long nextOrder;
  private long alarmAt = Time.NEVER;

  public Kernel(
      int node,
      int boot,
      long seed,
      long workDelay,
      Durable durable,
      Environment environment,
      HostChooser chooser) {
    this.node = node;
    this.boot = boot;
    this.seed = seed;
    this.workDelay = workDelay;
    this.durable = durable;
    this.environment = environment;
    this.chooser = chooser;
    nextOrder = Event.orderOf(node, boot, 0);
  }

  public Kernel(Kernel original, Durable durable, Environment environment) {
    this(
        original.node,
        original.boot,
        original.seed,
        original.workDelay,
        durable,
        environment,
        original.chooser);
    faults = original.faults;
    now = original.now;
    nextOrder = original.nextOrder;
    alarmAt = original.alarmAt;
  }

  public int node() {
    return node;
  }

  public int boot() {
    return boot;
  }

  public long seed() {
    return seed;
  }

  public long now() {
    return now;
  }

  /** The driver keeps its deadlines in whole seconds. */
  public long seconds() {
    return now / Time.SECOND;
  }

  public Durable durable() {
    return durable;
  }

  public HostChooser chooser() {
    return chooser;
  }

  public List<HostFault> faults() {
    return faults;
  }

  public void setFaults(List<HostFault> faults) {
    this.faults = faults;
  }

  public void advanceTo(long time) {
    now = time;
  }

  public void note(Fact fact) {
    environment.add(now, node, fact);
  }

  public void after(long delay, Hold hold, Action action) {
    environment.schedule(Event.onNode(node, now + delay, nextOrder++, hold, action));
  }

  /** Queues work for the host, which takes a moment to get to it. */
  public void queueWork(Hold hold, Action action) {
    after(workDelay, hold, action);
  }

  public long workDelay() {
    return workDelay;
  }

  /** Schedules with an order of the caller's own, so a live run and its recording agree. */
  public void atFixedPlace(long time, int moment, int place, Action action) {
    environment.schedule(
        Event.onNode(node, time, FIRST_FIXED_ORDER + 1 + place, Hold.until(moment), action));
  }

  public void toPort(int port, long time, Transit transit) {
    environment.schedule(Event.onPort(port, time, nextOrder++, transit));
  }

  /** Makes sure of an alarm at or before this time. */
  public void wakeAt(long time) {
    if (time < alarmAt) {
      alarmAt = time;
      environment.schedule(Event.onNode(node, time, FIRST_FIXED_ORDER, Hold.NONE, ALARM));
    }
  }

  /** Whether the alarm is due. If so, the owners of timers must call {@link #wakeAt} again. */
  public boolean takeAlarm() {
    if (now < alarmAt) {
      return false;
    }
    alarmAt = Time.NEVER;
    return true;
  }

  /** How long the thread that is passing this point stalls. */
  public Hold stallAt(PreemptPoint point, OpId op) {
    Hold hold = Hold.NONE;
    for (int i = 0; i < faults.size(); i++) {
      if (faults.get(i) instanceof HostFault.Preempt fault
          && fault.point() == point
          && fault.op().selects(op)
          && fault.span().activeAt(now, environment.moments())
          && sample(fault.sampling(), i)
          && hold.isNone()) {
        hold = fault.hold();
        note(new FaultFired(fault.number(), op));
      }
    }
    Hold chosen = chooser.stall(node, point, op, hold.isNone());
    hold = chosen.isNone() ? hold : chosen;
    if (!hold.isNone()) {
      note(new HostFact.Stalled(point, op));
    }
    return hold;
  }

  private boolean sample(Sampling sampling, int fault) {
    long tally = durable.get(Durable.faultTally(fault));
    boolean struck = sampling.strikes(tally, seed, node);
    durable.set(Durable.faultTally(fault), sampling.tally(tally, struck));
    return struck;
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(boot);
  }
}
