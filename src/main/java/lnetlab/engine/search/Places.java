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

  RandomDecider.Place pick(Dice dice) {
    return dice.pick(known);
  }

  int passesOf(RandomDecider.Place place) {
    return most[indexOf(place.topic(), place.subject())];
  }

  private static int indexOf(Decider.Topic topic, int subject) {
    return topic == Decider.Topic.STRIKE ? subject : SUBJECTS + subject;
  }
}
