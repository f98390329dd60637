package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.history.History;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.World;
import lnetlab.scenario.plan.TimeSlot;
import org.jspecify.annotations.Nullable;

/**
 * The faults that a walk has added, and the moments at which they can let go.
 *
 * <p>What a fault holds waits for a named time, just as under a trigger. The decider may set that
 * to a nanosecond after any instant in which something happened, or to a nanosecond before a timer
 * fires. With nothing else left, it lets go after the longest delay. So every walk is a schedule
 * that a scenario file can state.
 *
 * <p>A site always has something left, since its routers are checked. There a fault lets go once it
 * has lasted the longest delay, and the site begins to settle when the last one has.
 */
final class AddedFaults {
  /**
   * A fault that was added.
   *
   * @param slot the named time that ends it
   * @param unfelt whether it is an outage that changes nothing until it fires, and has yet to
   */
  record Taken(Injection injection, long at, int slot, boolean unfelt) {
    boolean lasts() {
      return !(injection instanceof Injection.Outage outage) || outage.lasts();
    }
  }

  private final SearchSpace space;
  private final World world;

  /** It is replaced at each change, so saved walks can share it. */
  private List<Taken> all = new ArrayList<>();

  AddedFaults(SearchSpace space, World world) {
    this.space = space;
    this.world = world;
  }

  List<Taken> all() {
    return all;
  }

  void restore(List<Taken> saved) {
    all = saved;
  }

  void add(Taken fault) {
    all = Injection.plus(all, fault);
    settleFrom(fault.at());
  }

  /** The fault with this number in the scenario has struck something. */
  void onFired(int fault) {
    for (int i = 0; i < all.size(); i++) {
      Taken taken = all.get(i);
      if (taken.unfelt() && taken.slot() == TimeSlot.FAULT_UNTIL.of(fault)) {
        all = new ArrayList<>(all);
        all.set(i, new Taken(taken.injection(), taken.at(), taken.slot(), false));
      }
    }
  }

  boolean anyUnfelt() {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).unfelt()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the fault has an end that is still to be chosen. */
  boolean isInForce(Taken fault) {
    return fault.lasts() && !world.namedTimes().isKnown(fault.slot());
  }

  @Nullable Taken oldestInForce() {
    for (int i = 0; i < all.size(); i++) {
      if (isInForce(all.get(i))) {
        return all.get(i);
      }
    }
    return null;
  }

  /** Whether one lets go right after this instant. */
  boolean releaseAfter(long now, Decider decider) {
    for (int number = 0; number < all.size(); number++) {
      if (isHolding(all.get(number), now)
          && decider.decide(Decider.Topic.RELEASE, number, 2, now) == 1) {
        release(all.get(number), now + 1);
        return true;
      }
    }
    return false;
  }

  /** Whether one lets go in the silence between two steps, at these times. */
  boolean releaseBetween(long last, long next, Decider decider) {
    Taken oldest = oldestInForce();
    if (oldest == null) {
      return false;
    }
    if (space.longestHold() != Time.NEVER && next - oldest.at() >= space.longestHold()) {
      release(oldest, oldest.at() + space.longestHold());
      return true;
    }
    return next - 1 > last + 1 && releaseAhead(next - 1, world.nodeWithTimerAt(next), decider);
  }

  /** What is held for another node could not reach this one ahead of its timer. */
  private boolean releaseAhead(long time, int node, Decider decider) {
    for (int number = 0; node != History.NO_NODE && number < all.size(); number++) {
      Taken fault = all.get(number);
      Event held = heldBy(fault);
      if (isHolding(fault, time)
          && (held == null || held.node() == node)
          && decider.decide(Decider.Topic.RELEASE_AHEAD, number, 2, time) == 1) {
        release(fault, time);
        return true;
      }
    }
    return false;
  }

  /** With nothing else left, lets go of one, if any holds something. */
  boolean releaseAtLast(long now, Decider decider) {
    List<Taken> holding = new ArrayList<>(all);
    holding.removeIf(fault -> !isHolding(fault, Time.NEVER));
    if (holding.isEmpty()) {
      return false;
    }
    int pick = holding.size() == 1 ? 0 : decider.decide(Decider.Topic.PICK, 0, holding.size(), now);
    release(
        holding.get(pick), Math.max(now, world.scheduler().auditTime()) + space.chaos().maxDelay());
    return true;
  }

  private void release(Taken fault, long time) {
    world.scheduler().resolve(fault.slot(), time);
    settleFrom(time);
  }

  /** A site settles just as it would if its file had stated all these times. */
  private void settleFrom(long time) {
    world.scheduler().settleFrom(oldestInForce() == null ? time : Time.NEVER);
  }

  /** Whether the fault holds something that would otherwise have happened by this time. */
  private boolean isHolding(Taken fault, long time) {
    if (fault.injection() instanceof Injection.Outage) {
      return fault.at() <= time && isInForce(fault);
    }
    Event held = heldBy(fault);
    return held != null && held.time() <= time;
  }

  private @Nullable Event heldBy(Taken fault) {
    List<Event> parked = world.agenda().parked();
    for (int i = 0; i < parked.size(); i++) {
      if (parked.get(i).slot() == fault.slot()) {
        return parked.get(i);
      }
    }
    return null;
  }
}
