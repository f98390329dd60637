package lnetlab.engine.search;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Time;

/**
 * The answers for one random run. It can go on from the answers that an earlier run began with.
 *
 * <p>It first picks a kind of place for each fault, so that a rare place is struck as often as a
 * common one. It holds things for some long silences and then some steps, since the windows that
 * matter are microseconds wide and minutes apart. A site's checks leave no long silences, so there
 * it holds things for some time instead.
 */
final class RandomDecider implements Decider {
  private static final int MOST_AIMS = 64;
  private static final int[] SILENCES = {0, 0, 1, 1, 1, 1, 1, 2, 3};
  private static final List<Integer> HALVINGS = List.of(0, 0, 0, 1, 2, 4, 6);

  /** A kind of place where a fault can go. */
  record Place(Topic topic, int subject) {}

  /** A fault that waits for its place to come round so many more times. */
  private static final class Aim {
    final Place place;
    int skip;

    Aim(Place place, int skip) {
      this.place = place;
      this.skip = skip;
    }
  }

  /** How many more silences, and then steps, a fault holds on for. */
  private static final class Patience {
    int silences;
    int steps;
    long lastAsked;
    long notBefore;
  }

  final IntArrayList answers = new IntArrayList(64);
  private final Dice dice;
  private final boolean resumed;
  private final long longestHold;
  private final Places places;
  private final List<Aim> aims = new ArrayList<>();
  private final Int2ObjectOpenHashMap<Patience> holds = new Int2ObjectOpenHashMap<>(4);

  RandomDecider(Dice dice, int[] prefix, Places places, SearchSpace space) {
    int faults = space.chaos().maxFaults();
    longestHold = space.longestHold();
    double first = longestHold == Time.NEVER ? 0.4 : 0.05;
    this.dice = dice;
    resumed = prefix.length > 0;
    answers.addElements(0, prefix);
    this.places = places;
    // Some aims are at places that this run never passes, so there are more aims than faults.
    for (int left = Math.min(MOST_AIMS, faults + dice.below(faults + 1));
        left > 0 && !places.isEmpty();
        left--) {
      Place place = !aims.isEmpty() && dice.chance(0.3) ? dice.pick(aims).place : places.pick(dice);
      aims.add(new Aim(place, dice.chance(first) ? 0 : dice.below(places.passesOf(place))));
    }
  }

  @Override
  public int decide(Topic topic, int subject, int options, long now) {
    if (topic == Topic.STRIKE || topic == Topic.OUTAGE) {
      places.pass(topic, subject);
    }
    int answer =
        switch (topic) {
          case STRIKE, OUTAGE -> strike(topic, subject, options);
          case RELEASE -> release(subject, now);
          case RELEASE_AHEAD -> releaseAhead(subject, now);
          case PICK -> dice.below(options);
        };
    answers.add(answer);
    return answer;
  }

  private int strike(Topic topic, int subject, int options) {
    for (int i = 0; i < aims.size(); i++) {
      Aim aim = aims.get(i);
      if (aim.place.topic() == topic && aim.place.subject() == subject && aim.skip-- <= 0) {
        aims.remove(i);
        return topic == Topic.STRIKE && dice.chance(0.4)
            ? options - 1
            : 1 + dice.below(options - 1);
      }
    }
    return 0;
  }

  /** A fault that would let go soon after this timer sometimes beats it instead. */
  private int releaseAhead(int fault, long now) {
    Patience patience = holds.get(fault);
    boolean soon =
        patience != null && patience.silences == 1 && now - patience.lastAsked >= Time.SECOND;
    boolean overdue = patience != null && patience.notBefore > 0 && now >= patience.notBefore;
    return (soon || overdue) && dice.chance(0.1) ? 1 : 0;
  }

  private int release(int fault, long now) {
    Patience patience = holds.get(fault);
    if (patience == null) {
      patience = new Patience();
      patience.silences = resumed && dice.chance(0.5) ? 0 : SILENCES[dice.below(SILENCES.length)];
      patience.steps = dice.below(dice.chance(0.6) ? 7 : 20);
      if (longestHold != Time.NEVER && patience.silences > 0) {
        patience.silences = 0;
        patience.notBefore = now + (longestHold >> dice.pick(HALVINGS)) / 100 * dice.below(101);
      }
      holds.put(fault, patience);
    } else if (now - patience.lastAsked >= Time.SECOND) {
      patience.silences--;
    }
    patience.lastAsked = now;
    return patience.silences <= 0 && now >= patience.notBefore && patience.steps-- <= 0 ? 1 : 0;
  }
}
