package lnetlab.engine.search;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import lnetlab.check.Violation;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Tries every schedule, depth first, with one fault and then with more, so that simple findings
 * come first. A schedule ends at its first violation.
 *
 * <p>The reduction skips a state that was already searched with at least as many faults left. That
 * loses nothing, since the fingerprint covers all that the future depends on.
 */
public final class ExhaustiveSearch {
  /** Far beyond what any search could finish. */
  public static final int MOST_FAULTS = 100;

  /** What a state costs at worst, while its table doubles. */
  private static final long BYTES_PER_STATE = 48;

  private static final long BYTES_PER_LEVEL = 8_192;
  private static final int MOVES_BETWEEN_CHECKS = 4_096;

  /** A state on the current path, and which answers its next move will get. */
  private static final class Level implements Decider {
    final Walk.Saved state;
    final IntArrayList answers = new IntArrayList(8);
    final IntArrayList options = new IntArrayList(8);
    int position;
    boolean tried;

    Level(Walk.Saved state) {
      this.state = state;
    }

    @Override
    public int decide(Topic topic, int subject, int choices, long now) {
      if (position == answers.size()) {
        answers.add(0);
        options.add(choices);
      }
      return answers.getInt(position++);
    }

    /** Counts on to the next combination of answers, like an odometer. */
    boolean advance() {
      position = 0;
      int last = answers.size() - 1;
      while (last >= 0 && answers.getInt(last) + 1 == options.getInt(last)) {
        last--;
      }
      answers.size(last + 1);
      options.size(last + 1);
      if (last >= 0) {
        answers.set(last, answers.getInt(last) + 1);
      }
      return last >= 0;
    }
  }

  private final SearchSpace space;
  private final boolean reduced;
  private final BooleanSupplier outOfTime;
  private final long memory;
  private final Progress progress;
  private final boolean hasThreads;
  private final Coverage coverage = new Coverage();
  private final Candidates candidates = new Candidates();
  private final Set<String> violations = new TreeSet<>();
  private final List<Level> path = new ArrayList<>();
  private Long2IntOpenHashMap visited = new Long2IntOpenHashMap();
  private long runs;
  private long transitions;
  private long unmerged;
  private @Nullable String stopped;

  /** The search stops early, and says so, if it would need more than this many bytes. */
  public ExhaustiveSearch(
      Scenario scenario,
      boolean reduced,
      BooleanSupplier outOfTime,
      long memory,
      Progress progress) {
    space = SearchSpace.of(scenario);
    this.reduced = reduced;
    this.outOfTime = outOfTime;
    this.memory = memory;
    this.progress = progress;
    hasThreads = space.hasThreads();
    if (space.chaos().maxFaults() > MOST_FAULTS) {
      throw new BadInput(
          scenario.document().source()
              + ": an exhaustive search needs chaos.max_faults of at most "
              + MOST_FAULTS
              + "; 2 to 4 is usual");
    }
  }

  public Search run() {
    Walk walk = new Walk(space, Decider.replaying(new int[0]), coverage, false);
    Walk.Saved start = walk.save();
    Fingerprint coarse = new Fingerprint(space, false);
    deepen(walk, start, coarse);
    if (coarse.drifted() && stopped == null) {
      visited = new Long2IntOpenHashMap();
      deepen(walk, start, new Fingerprint(space, true));
    }
    return new Search(
        true,
        runs,
        visited.size() + unmerged,
        transitions,
        walk.steps(),
        coverage.operations,
        stopped,
        coverage.list(space.scenario(), true),
        coverage.list(space.scenario(), false),
        candidates.toList(),
        violations);
  }

  private void deepen(Walk walk, Walk.Saved start, Fingerprint fingerprint) {
    for (int faults = Math.min(1, space.chaos().maxFaults());
        faults <= space.chaos().maxFaults() && stopped == null;
        faults++) {
      walk.limitFaults(faults);
      walk.restore(start);
      path.clear();
      path.add(new Level(start));
      while (!path.isEmpty() && stopped == null && !fingerprint.drifted()) {
        Level level = path.get(path.size() - 1);
        if (level.tried && !level.advance()) {
          path.remove(path.size() - 1);
        } else {
          tryMove(walk, level, fingerprint, faults);
        }
      }
    }
  }

  private void tryMove(Walk walk, Level level, Fingerprint fingerprint, int faults) {
    if (level.tried) {
      walk.restore(level.state);
    }
    level.tried = true;
    walk.follow(level);
    boolean going = move(walk, faults);
    if (going && walk.violation() == null && !isNew(walk, fingerprint)) {
      return;
    }
    // With no choice left, the rest of the run is a straight line that needs no saving.
    while (going
        && walk.violation() == null
        && walk.faultsLeft() == 0
        && !walk.isPending()
        && !hasThreads
        && stopped == null) {
      going = move(walk, faults);
    }
    Violation violation = walk.violation();
    if (violation == null && going) {
      path.add(new Level(walk.save()));
      return;
    }
    runs++;
    if (violation != null) {
      violations.add(
          violation.kind() + " " + violation.op().bits() + " " + violation.culprit().bits());
      IntArrayList answers = new IntArrayList();
      path.forEach(each -> answers.addAll(each.answers));
      candidates.add(walk.candidate(runs, answers.toIntArray()));
    }
  }

  private boolean move(Walk walk, int faults) {
    if (transitions++ % MOVES_BETWEEN_CHECKS == 0) {
      progress.report("States with " + Names.count(faults, "fault"), visited.size() + unmerged, -1);
      boolean full =
          visited.size() * BYTES_PER_STATE
                  + (path.size() + MOVES_BETWEEN_CHECKS)
                      * (BYTES_PER_LEVEL + 16L * space.scenario().nodes().size())
              > memory;
      if (full || outOfTime.getAsBoolean()) {
        stopped = (full ? "memory" : "time") + " ran out with " + Names.count(faults, "fault");
      }
    }
    return walk.move();
  }

  private boolean isNew(Walk walk, Fingerprint fingerprint) {
    if (!reduced) {
      unmerged++;
      return true;
    }
    long key = fingerprint.of(walk);
    int left = walk.faultsLeft() + 1;
    if (visited.get(key) >= left) {
      return false;
    }
    visited.put(key, left);
    return true;
  }
}
