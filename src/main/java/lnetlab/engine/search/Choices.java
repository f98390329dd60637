package lnetlab.engine.search;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Counts through every combination of answers to the questions of one move, like an odometer. */
final class Choices {
  private final IntArrayList answers = new IntArrayList(8);
  private final IntArrayList options = new IntArrayList(8);

  /** So many of the first answers stay as they are, since someone else has their other values. */
  private int fixed;

  private int position;

  /** The answer to the move's next question. */
  int answer(int choices) {
    if (position == answers.size()) {
      answers.add(0);
      options.add(choices);
    }
    return answers.getInt(position++);
  }

  boolean hasNext() {
    return lastOpen() >= fixed;
  }

  /** Goes on to the next combination, if there is one. */
  boolean advance() {
    int last = lastOpen();
    if (last < fixed) {
      return false;
    }
    position = 0;
    answers.size(last + 1);
    options.size(last + 1);
    answers.set(last, answers.getInt(last) + 1);
    return true;
  }

  /** Gives up all the combinations after the present one, of which there must be some. */
  Choices splitOff() {
    Choices rest = new Choices();
    rest.answers.addAll(answers);
    rest.options.addAll(options);
    rest.fixed = fixed;
    rest.advance();
    fixed = answers.size();
    return rest;
  }

  void addAnswersTo(IntArrayList all) {
    all.addAll(answers);
  }

  private int lastOpen() {
    int last = answers.size() - 1;
    while (last >= 0 && answers.getInt(last) + 1 == options.getInt(last)) {
      last--;
    }
    return last;
  }
}
