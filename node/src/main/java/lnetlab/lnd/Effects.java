package lnetlab.lnd;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.time.Time;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.PreemptPoint;
import org.jspecify.annotations.Nullable;

/**
 * The buffer to which a part appends its effects, and its view of the node's step. Whoever hosts
 * the parts carries the effects out in order, each with all that it causes before the next, as
 * nested calls would be.
 *
 * <p>Among {@link LocalParts}, most effects need not wait in the buffer. One becomes a call at once
 * if no other is ahead of it, and no part at its level is in mid-turn. Parts share no state but
 * {@code fail_loc}, so while that is off, none can tell the difference. The node's own effects
 * always wait, since it records facts and schedules events without the buffer.
 */
public final class Effects {
  /**
   * What every part may know of its node during a step.
   *
   * @param mayStall whether any thread could be preempted, by a fault or by a search
   */
  public record View(long now, long seed, int node, boolean mayStall, FailLoc failLoc) {}

  private static final Object NOTHING = new Object();
  private static final int NODE_BIT = 1;

  // What is still to be done, the next one last. Those from "older" on are the running part's.
  private Object[] events = new Object[16];
  private long[] addresses = new long[16];
  private int size;
  private int older;

  private Object event = NOTHING;
  private long address;
  private @Nullable LocalParts local;

  /** A bit for each level at which a part is in mid-turn. With the node's, every effect waits. */
  private int inTurn = NODE_BIT;

  private @Nullable Kernel kernel;
  private long now;
  private long seed;
  private int node;
  private boolean mayStall;
  private FailLoc failLoc = FailLoc.UNSET;

  public long now() {
    return now;
  }

  /** The real code keeps most deadlines in whole seconds. */
  public long seconds() {
    return now / Time.SECOND;
  }

  public void note(Fact fact) {
    if (kernel != null && size == older) {
      kernel.note(fact);
    } else {
      append(nodeAddress(), new NodeEvent.Note(fact));
    }
  }

  public void toNode(NodeEvent effect) {
    long to = nodeAddress();
    if (mustWait(to)) {
      append(to, effect);
    } else {
      long caller = enter(to);
      requireNonNull(local).toNode(Address.ni(to), effect, this);
      leave(caller);
    }
  }

  /** For the part's own interface. A part that is the interface thereby goes on later. */
  public void toInterface(InterfaceEvent effect) {
    toInterface(Address.ni(address), effect);
  }

  public void toInterface(int ni, InterfaceEvent effect) {
    long to = Address.of(Address.Level.INTERFACE, ni, 0, 0);
    if (mustWait(to)) {
      append(to, effect);
    } else {
      long caller = enter(to);
      requireNonNull(local).toInterface(ni, effect, this);
      leave(caller);
    }
  }

  public void toEndpoint(int endpoint, EndpointPart.Event effect) {
    int ni = Address.ni(address);
    long to = Address.of(Address.Level.ENDPOINT, ni, endpoint, 0);
    if (mustWait(to)) {
      append(to, effect);
    } else {
      long caller = enter(to);
      requireNonNull(local).toEndpoint(ni, endpoint, effect, this);
      leave(caller);
    }
  }

  public void toTransaction(int endpoint, int number, TransactionPart.Event effect) {
    int ni = Address.ni(address);
    long to = Address.of(Address.Level.TRANSACTION, ni, endpoint, number);
    if (mustWait(to)) {
      append(to, effect);
    } else {
      long caller = enter(to);
      requireNonNull(local).toTransaction(ni, number, effect, this);
      leave(caller);
    }
  }

  /** Keys are small numbers of the interface's own choosing. {@link Time#NEVER} clears a timer. */
  public void setTimer(int key, long time) {
    toNode(new NodeEvent.SetTimer(key, time));
  }

  /** Records why, and stops the node for good. */
  public void halt(Fact why) {
    note(why);
    // It waits, so that it can drop what its callers have yet to ask for.
    append(nodeAddress(), new NodeEvent.Halt());
  }

  public boolean mayStall() {
    return mayStall;
  }

  /** Goes on with this work at the interface, unless the thread is preempted at the point first. */
  public void pass(PreemptPoint point, OpId op, InterfaceEvent work) {
    if (mayStall) {
      toNode(new NodeEvent.Pass(point, op, work));
    } else {
      toInterface(work);
    }
  }

  /** Passes an injection point. */
  public boolean fires(FailPoint point, OpId op) {
    return failLoc.isArmedAt(point.code()) && hit(true, op);
  }

  /** As {@link #fires}, for a point at which {@code fail_val} selects by a number. */
  public boolean firesFor(FailPoint point, int number, OpId op) {
    return failLoc.isArmedAt(point.code()) && hit(failLoc.selects(number), op);
  }

  private boolean hit(boolean selected, OpId op) {
    FailLoc.Hit hit = failLoc.hit(selected, seed, node);
    failLoc = hit.after();
    if (hit.fires() && failLoc.fault() != FailLoc.NO_FAULT) {
      note(new FaultFired(failLoc.fault(), op));
    }
    return hit.fires();
  }

  public FailLoc failLoc() {
    return failLoc;
  }

  public void setFailLoc(FailLoc changed) {
    failLoc = changed;
  }

  private long nodeAddress() {
    return Address.of(Address.Level.NODE, Address.ni(address), 0, 0);
  }

  private boolean mustWait(long to) {
    return (inTurn & (NODE_BIT | Address.levelBit(to))) != 0 || size != older;
  }

  private long enter(long part) {
    long caller = address;
    address = part;
    inTurn |= Address.levelBit(part);
    return caller;
  }

  private void leave(long caller) {
    inTurn &= ~Address.levelBit(address);
    address = caller;
  }

  private void append(long to, Object effect) {
    if (size == events.length) {
      events = Arrays.copyOf(events, 2 * size);
      addresses = Arrays.copyOf(addresses, 2 * size);
    }
    events[size] = effect;
    addresses[size++] = to;
  }

  // The rest is for whoever hosts the parts.

  /** Begins a step of the node itself. A fact with no effect ahead of it is recorded at once. */
  public void begin(Kernel own, FailLoc current) {
    kernel = own;
    now = own.now();
    seed = own.seed();
    node = own.node();
    mayStall = own.mayStall();
    failLoc = current;
    address = 0;
  }

  /** Begins the turn of a part that is away from its node. */
  public void begin(View view, long part) {
    now = view.now();
    seed = view.seed();
    node = view.node();
    mayStall = view.mayStall();
    failLoc = view.failLoc();
    address = part;
  }

  public View view() {
    return new View(now, seed, node, mayStall, failLoc);
  }

  /** Carries out all the effects in the buffer, and all that they cause. */
  public void carryOut(LocalParts parts) {
    local = parts;
    while (size > 0) {
      Object next = pop();
      int ni = Address.ni(address);
      inTurn = Address.levelBit(address) | (failLoc.isOff() ? 0 : NODE_BIT);
      switch (Address.level(address)) {
        case NODE -> parts.toNode(ni, (NodeEvent) next, this);
        case INTERFACE -> parts.toInterface(ni, (InterfaceEvent) next, this);
        case ENDPOINT ->
            parts.toEndpoint(ni, Address.endpoint(address), (EndpointPart.Event) next, this);
        case TRANSACTION ->
            parts.toTransaction(
                ni, Address.transaction(address), (TransactionPart.Event) next, this);
      }
    }
    inTurn = NODE_BIT;
  }

  /** Moves on to the next effect, which {@link #event} and {@link #address} then give. */
  public boolean next() {
    if (size == 0) {
      return false;
    }
    event = pop();
    return true;
  }

  private Object pop() {
    for (int low = older, high = size - 1; low < high; low++, high--) {
      Object lowEvent = events[low];
      events[low] = events[high];
      events[high] = lowEvent;
      long lowAddress = addresses[low];
      addresses[low] = addresses[high];
      addresses[high] = lowAddress;
    }
    older = --size;
    address = addresses[size];
    return events[size];
  }

  public Object event() {
    return event;
  }

  public long address() {
    return address;
  }

  /** Drops all that is still to be done. */
  public void clear() {
    size = 0;
    older = 0;
  }
}
