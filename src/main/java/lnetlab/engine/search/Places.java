package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lnetlab.core.state.Dice;

/** The kinds of place that a group's runs have passed, and the most often that one run did. */
final class Places {
  private static final int SUBJECTS = Walk.SUBJECTS;

  private final List<RandomDecider.Place> known = new ArrayList<>();
  private final int[] most = new int[2 * SUBJECTS];
  private final int[] thisRun = new int[2 * SUBJECTS];
  private boolean favoursOutages;

  void startRun() {
    Arrays.fill(thisRun, 0);
  }

  void pass(Decider.Topic topic, int subject) {
    int index = indexOf(topic, subject);
    if (most[index] == 0) {
      known.add(new RandomDecider.Place(topic, subject));
    }
    most[index] = Math.max(most[index], ++thisRun[index]);
  }

  boolean isEmpty() {
    return known.isEmpty();
  }

  /** From now on it mostly picks outages. A site has many kinds of packet, and resends most. */
  void favourOutages() {
    favoursOutages = true;
  }

  RandomDecider.Place pick(Dice dice) {
    if (!favoursOutages || dice.chance(0.4)) {
      return dice.pick(known);
    }
    List<RandomDecider.Place> outages =
        known.stream().filter(place -> place.topic() == Decider.Topic.OUTAGE).toList();
    return dice.pick(outages.isEmpty() ? known : outages);
  }

  int passesOf(RandomDecider.Place place) {
    return most[indexOf(place.topic(), place.subject())];
  }

  private static int indexOf(Decider.Topic topic, int subject) {
    return topic == Decider.Topic.STRIKE ? subject : SUBJECTS + subject;
  }
}
