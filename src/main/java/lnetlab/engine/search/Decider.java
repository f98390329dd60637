package lnetlab.engine.search;

/** Answers the questions that a {@link Walk} asks. Option 0 always leaves things alone. */
public interface Decider {
  /** What a question is about. */
  enum Topic {
    /** Whether to strike the packet or the thread that is passing. */
    STRIKE,
    /** Whether to begin a fault on a node or a link now. */
    OUTAGE,
    /** Whether to let go of what the fault with this number holds. */
    RELEASE,
    /** The same, just ahead of a timer that is about to fire. */
    RELEASE_AHEAD,
    /** Which of several things goes next. */
    PICK;

    boolean releases() {
      return this == RELEASE || this == RELEASE_AHEAD;
    }
  }

  /** The subject tells questions of one topic apart: a kind of place, or a fault's number. */
  int decide(Topic topic, int subject, int options, long now);

  /** Gives these answers, and then only zeros. */
  static Decider replaying(int[] answers) {
    int[] position = {0};
    return (topic, subject, options, now) ->
        position[0] < answers.length ? Math.min(answers[position[0]++], options - 1) : 0;
  }
}
