package lnetlab.engine.search;

import java.util.BitSet;
import lnetlab.core.state.Draw;
import lnetlab.core.state.Hasher;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.World;
import lnetlab.kernel.Alarm;
import lnetlab.scenario.plan.TimeSlot;

/**
 * Hashes all of a walk's state that its future depends on, with times relative to now.
 *
 * <p>The driver's deadlines are whole seconds, so the position within the second matters too. But
 * delays are mostly multiples of 100 ms or tiny, so a rough position will do as long as the tiny
 * ones never add up to nearly a tenth, and far more states merge. {@link #drifted} says when that
 * did not hold, and the search then starts over with exact times.
 */
final class Fingerprint {
  private static final long TENTH = Time.SECOND / 10;
  private static final long ROUGHLY = 5 * Time.MILLISECOND;

  private final SearchSpace space;
  private final int firstAdded;
  private final BitSet triggers = new BitSet();
  private final Hasher hasher = new Hasher();
  private boolean drifted;

  Fingerprint(SearchSpace space) {
    this.space = space;
    firstAdded = TimeSlot.END.of(space.scenario().faults().size());
    space.scenario().triggers().forEach(trigger -> triggers.set(trigger.slot()));
  }

  boolean drifted() {
    return drifted;
  }

  long of(Walk walk, boolean exact) {
    long now = walk.now();
    World world = walk.world();
    hasher.relativeTo(now);
    // A sum, since the order in which things were held makes no difference.
    long held = 0;
    for (Event event : world.agenda().parked()) {
      boolean scripted = event.slot() < firstAdded || triggers.get(event.slot());
      hasher
          .resume(scripted ? event.slot() : -1)
          .addTime(Math.max(event.time(), now))
          .add(event.lane())
          .addWhole(event.action());
      held += Draw.mix(hasher.value());
    }
    for (AddedFaults.Taken fault : walk.taken()) {
      if (fault.injection() instanceof Injection.Outage outage && walk.isInForce(fault)) {
        held += Draw.mix(hasher.resume(0).add(outage.id()).add(fault.unfelt()).value());
      }
    }
    if (space.longestHold() != Time.NEVER) {
      held += endsOfFaults(walk);
    }
    hasher
        .resume(held)
        .add(isAheadOfTheBeat(walk))
        .add(positionInSecond(walk, exact))
        .add(Math.min(now, space.horizon()));
    for (Event event : world.agenda().contents().due()) {
      // An alarm says nothing that the timers' owners do not.
      if (!(event.action() instanceof Alarm)) {
        hasher.addTime(event.time()).add(event.lane()).add(event.source()).addWhole(event.action());
      }
    }
    world.hashParts(hasher);
    walk.checker().summarise(hasher);
    return Draw.mix(hasher.value());
  }

  private long positionInSecond(Walk walk, boolean exact) {
    long position = walk.now() % Time.SECOND;
    if (position % TENTH == TENTH - 1) {
      return position;
    } else if (position % TENTH >= ROUGHLY && hadLongestOutage(walk)) {
      return -1 - position / TENTH;
    }
    drifted |= !exact && position % TENTH >= TENTH - ROUGHLY;
    return exact ? position : position - position % ROUGHLY;
  }

  /**
   * What lets go just ahead of a tenth can set timers that fire just ahead of later ones, so it is
   * kept apart.
   */
  private static boolean isAheadOfTheBeat(Walk walk) {
    for (int i = 0; i < walk.taken().size(); i++) {
      long released = walk.world().namedTimes().timeOf(walk.taken().get(i).slot());
      if (released != Time.NEVER && released % TENTH == TENTH - 1) {
        return true;
      }
    }
    return false;
  }

  /**
   * Retries shift the clock all through an outage. Where such a long one leaves it follows from the
   * longest delay, which is arbitrary, and with exact times a cycle of retries would never close.
   */
  private boolean hadLongestOutage(Walk walk) {
    return space.longestHold() == Time.NEVER
        && walk.taken().stream()
            .filter(fault -> fault.injection() instanceof Injection.Outage outage && outage.lasts())
            .anyMatch(
                fault ->
                    Math.min(walk.now(), walk.world().namedTimes().timeOf(fault.slot()))
                            - fault.at()
                        >= space.chaos().maxDelay());
  }

  /** At a site, it matters when each fault must let go, and from when the time to settle counts. */
  private long endsOfFaults(Walk walk) {
    hasher.resume(1);
    for (AddedFaults.Taken fault : walk.taken()) {
      if (walk.isInForce(fault)) {
        hasher.addTime(fault.at());
        if (fault.injection() instanceof Injection.Outage outage) {
          hasher.add(outage.id());
        }
        for (Event event : walk.world().agenda().parked()) {
          if (event.slot() == fault.slot()) {
            hasher.add(event.lane()).addWhole(event.action());
          }
        }
      }
    }
    return Draw.mix(hasher.addTime(walk.world().namedTimes().latest()).value());
  }
}
