package lnetlab.output.report;

import java.util.HashSet;
import java.util.Set;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.story.StorySubject;
import lnetlab.io.Names;

/**
 * The operations that a run's charts show: all of a small run, those of a large one's story, or
 * else its first few.
 */
final class Focus {
  private static final int MOST_OF_A_WHOLE_RUN = 12;
  private static final int FIRST_OPERATIONS = 2;

  /** How long after the story's climax the late packets of its cast are still followed. */
  private static final long AFTERMATH = 10 * Time.MINUTE;

  private static final long FACTS_OF_AFTERMATH = 100_000;

  private final Outcome outcome;
  private final StorySubject cast;
  private final boolean whole;
  private final Set<OpId> chosen;
  private long started;
  private int open;
  private long factsSince;

  Focus(Outcome outcome, StorySubject cast) {
    this.outcome = outcome;
    this.cast = cast;
    whole = outcome.result().totals().operations() <= MOST_OF_A_WHOLE_RUN;
    chosen = new HashSet<>(cast.operations());
  }

  StorySubject cast() {
    return cast;
  }

  boolean isWhole() {
    return whole;
  }

  private boolean takesTheFirst() {
    return !whole && cast.operations().isEmpty() && outcome.result().isSafe();
  }

  void see(long time, Fact fact) {
    if (fact instanceof OpFact.OpStarted start) {
      if (started++ < FIRST_OPERATIONS && takesTheFirst()) {
        chosen.add(start.op());
        open++;
      }
    } else if (fact instanceof OpFact.OpEnded end && chosen.contains(end.op())) {
      open--;
    }
    boolean shown =
        takesTheFirst()
            ? started > 0 && open == 0
            : time >= cast.climax()
                && (!whole || started == outcome.result().totals().operations());
    factsSince += shown ? 1 : 0;
  }

  boolean shows(OpId op) {
    // A site's own pings and pushes never stop, and would bury the operations.
    return whole ? !(op.isNone() && outcome.scenario().nodes().hasSites()) : chosen.contains(op);
  }

  /** Whether the replay has gone far enough, so that a long run is not played twice. */
  boolean isOver(long time) {
    return factsSince > FACTS_OF_AFTERMATH
        || (!whole && !takesTheFirst() && time > cast.climax() + AFTERMATH);
  }

  String describe() {
    if (whole) {
      return factsSince > FACTS_OF_AFTERMATH
          ? "The charts end before the run does, which has "
              + Names.count(outcome.facts(), "event")
              + "."
          : "";
    }
    return "Of "
        + Names.count(outcome.result().totals().operations(), "operation")
        + ", the charts show "
        + (takesTheFirst() ? "the first " + chosen.size() : "only what the story tells")
        + ". For them all, run it with --perfetto.";
  }
}
