package lnetlab.engine.search;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import lnetlab.check.Violation;
import org.jspecify.annotations.Nullable;

/**
 * Searches one branch of the tree of schedules, depth first, a round at a time. A schedule ends at
 * its first violation. Within a round it knows its own states, and those of all earlier rounds.
 */
final class DepthFirstWorker implements Decider {
  private static final int MOVES_BETWEEN_CHECKS = 64;

  /** Whoever takes a branch replays the way to it, so that must be a small part of all the work. */
  private static final int WORK_FOR_EACH_REPLAY = 16;

  /**
   * What all the descents of one pass over the tree have in common.
   *
   * @param faults how many faults a schedule may have
   * @param exact whether fingerprints have the exact clock
   * @param visited for each state, one more than the most faults that were left in it; it changes
   *     only between rounds
   */
  record Pass(int faults, boolean reduced, boolean exact, Long2IntOpenHashMap visited) {}

  /**
   * A branch that is still to be searched.
   *
   * @param answers they lead to its state, in so many moves
   */
  record Branch(int[] answers, int moves, Choices choices) {
    static Branch root() {
      return new Branch(new int[0], 0, new Choices());
    }
  }

  /** A state on the path, and the answers of the move that leaves it. */
  private static final class Level {
    final Walk.Saved state;
    final Choices choices;
    boolean tried;

    Level(Walk.Saved state, Choices choices) {
      this.state = state;
      this.choices = choices;
    }
  }

  final Coverage coverage = new Coverage();
  final Set<String> violations = new TreeSet<>();
  final Long2IntOpenHashMap fresh = new Long2IntOpenHashMap();
  long runs;
  long transitions;

  /** The states that were searched without a fingerprint. */
  long unmerged;

  private final int number;
  private final Candidates candidates;
  private final boolean hasThreads;
  private final Walk walk;
  private final Walk.Saved start;
  private final Fingerprint fingerprint;
  private final List<Level> path = new ArrayList<>();
  private Pass pass;
  private Branch branch = Branch.root();
  private Choices choices = new Choices();

  /** Whether the walk is in the middle of a stretch that has no choices. */
  private boolean coasting;

  /** The states of that stretch. One that comes twice is a loop, which must run on to be judged. */
  private final LongOpenHashSet stretch = new LongOpenHashSet();

  private boolean looping;

  private boolean arrived = true;
  private long movesSinceGiving;

  DepthFirstWorker(int number, SearchSpace space, Pass pass, Candidates candidates) {
    this.number = number;
    this.pass = pass;
    this.candidates = candidates;
    hasThreads = space.hasThreads();
    walk = new Walk(space, this, coverage, false);
    start = walk.save();
    fingerprint = new Fingerprint(space);
  }

  /** Takes a branch, which it will go to in its next round. */
  void begin(Pass current, Branch given) {
    pass = current;
    branch = given;
    arrived = false;
    movesSinceGiving = 0;
  }

  private void arrive() {
    arrived = true;
    walk.limitFaults(pass.faults());
    walk.restore(start);
    walk.follow(Decider.replaying(branch.answers()));
    for (int move = 0; move < branch.moves(); move++) {
      walk.move();
    }
    walk.follow(this);
    path.add(new Level(walk.save(), branch.choices()));
  }

  void stop() {
    arrived = true;
    path.clear();
    coasting = false;
  }

  boolean isIdle() {
    return arrived && path.isEmpty();
  }

  int depth() {
    return path.size();
  }

  boolean drifted() {
    return fingerprint.drifted();
  }

  Walk walk() {
    return walk;
  }

  /** How many moves lead to the first state with choices to spare, or -1 if there is none. */
  int firstSpare() {
    long reach = Math.min(path.size(), movesSinceGiving / WORK_FOR_EACH_REPLAY - branch.moves());
    for (int level = 0; level < reach; level++) {
      if (path.get(level).choices.hasNext()) {
        return branch.moves() + level;
      }
    }
    return -1;
  }

  /** Gives those choices away. The nearer to the root, the more work they are likely to be. */
  Branch spare() {
    int moves = firstSpare();
    int level = moves - branch.moves();
    movesSinceGiving = 0;
    return new Branch(answersTo(level), moves, path.get(level).choices.splitOff());
  }

  private int[] answersTo(int level) {
    IntArrayList answers = new IntArrayList(branch.answers());
    path.subList(0, level).forEach(each -> each.choices.addAnswersTo(answers));
    return answers.toIntArray();
  }

  /** Makes up to this many moves. */
  void search(int moves, BooleanSupplier outOfTime) {
    if (!arrived) {
      arrive();
    }
    for (int made = 0; made < moves && (coasting || backUp()); made++) {
      // The first run is made however short the time, so that there is something to report.
      if (made % MOVES_BETWEEN_CHECKS == 0
          && (number > 0 || runs > 0)
          && outOfTime.getAsBoolean()) {
        return;
      }
      move();
    }
  }

  /** Goes to the deepest state with a move that is still to be tried. */
  private boolean backUp() {
    for (; !path.isEmpty(); path.remove(path.size() - 1)) {
      Level level = path.get(path.size() - 1);
      choices = level.choices;
      if (!level.tried) {
        level.tried = true;
        return true;
      } else if (choices.advance()) {
        walk.restore(level.state);
        return true;
      }
    }
    return false;
  }

  private void move() {
    transitions++;
    movesSinceGiving++;
    boolean going = walk.move();
    Violation violation = walk.violation();
    boolean wasCoasting = coasting;
    coasting = false;
    if (!wasCoasting) {
      stretch.clear();
      looping = false;
    }
    if (violation != null || !going) {
      endRun(violation);
    } else if (isWorthSearching(wasCoasting)) {
      coasting = walk.faultsLeft() == 0 && !walk.isPending() && !hasThreads;
      if (!coasting) {
        path.add(new Level(walk.save(), new Choices()));
      }
    }
  }

  /** A stretch with no choices is cheap to run, so it looks for a known state only at a silence. */
  private boolean isWorthSearching(boolean wasCoasting) {
    if (!pass.reduced()) {
      unmerged += wasCoasting ? 0 : 1;
      return true;
    }
    if (walk.beganTooEarly()) {
      return false;
    }
    if (looping || walk.hasJustBegun() || (wasCoasting && !walk.isAtSilence())) {
      return true;
    }
    long key = fingerprint.of(walk, pass.exact());
    looping = wasCoasting && !stretch.add(key);
    if (looping) {
      return true;
    }
    int left = walk.faultsLeft() + 1;
    if (fresh.get(key) >= left || pass.visited().get(key) >= left) {
      return false;
    }
    fresh.put(key, left);
    return true;
  }

  private void endRun(@Nullable Violation violation) {
    runs++;
    if (violation != null) {
      violations.add(
          violation.kind() + " " + violation.op().bits() + " " + violation.culprit().bits());
      candidates.add(
          walk.candidate(runs * ExhaustiveSearch.DESCENTS + number, answersTo(path.size())));
    }
  }

  @Override
  public int decide(Topic topic, int subject, int options, long now) {
    // To end an outage that nothing has felt gives a schedule with one fault fewer.
    boolean futile = pass.reduced() && topic.releases() && walk.taken().get(subject).unfelt();
    return choices.answer(futile ? 1 : options);
  }
}
