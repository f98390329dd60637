package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Dice;
import lnetlab.core.state.Draw;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.FactClass;

/**
 * A fixed group of random runs, which learn only from each other. A run that reaches a new pair of
 * state and event, for the number of faults that it has, becomes the start of later ones.
 */
final class RunGroup implements Walk.Listener {
  static final int SIZE = 250;

  private static final int CONTEXTS = 8;

  /** A point that runs go on from, with the answers and the number of operations that led there. */
  private record Start(Walk.Saved state, int[] answers, int operations) {}

  private final SearchSpace space;
  private final long number;
  private final Coverage coverage;
  private final Places places = new Places();
  private final BitSet features = new BitSet();
  private final List<Start> starts = new ArrayList<>();
  private final Walk walk;
  private boolean novel;
  private int operations;

  RunGroup(SearchSpace space, long number, Coverage coverage) {
    this.space = space;
    this.number = number;
    this.coverage = coverage;
    walk = new Walk(space, Decider.replaying(new int[0]), this, false);
    if (space.scenario().hasSites()) {
      places.favourOutages();
    }
  }

  /** Takes the group's first runs, while there is time, and gives how many that was. */
  int run(int runs, BooleanSupplier outOfTime, Candidates candidates) {
    Start beginning = new Start(walk.save(), new int[0], 0);
    int run = 0;
    for (; run < runs && !outOfTime.getAsBoolean(); run++) {
      runOne(number * SIZE + run, beginning, candidates);
    }
    return run;
  }

  private void runOne(long rank, Start beginning, Candidates candidates) {
    Dice dice = new Dice(Draw.bits(space.scenario().seed(), SIZE, 0, rank));
    // Later starts lie deeper, and get more of the runs.
    Start start =
        starts.isEmpty() || dice.chance(0.4)
            ? beginning
            : starts.get(Math.max(dice.below(starts.size()), dice.below(starts.size())));
    RandomDecider decider = new RandomDecider(dice, start.answers(), places, space);
    places.startRun();
    operations = start.operations();
    coverage.operations += operations;
    walk.restore(start.state());
    walk.follow(decider);
    boolean going = true;
    while (going && walk.violation() == null) {
      novel = false;
      going = walk.move();
      if (novel
          && going
          && walk.violation() == null
          && !walk.taken().isEmpty()
          && (walk.isPending() || walk.faultsLeft() > 0)) {
        starts.add(new Start(walk.save(), decider.answers.toIntArray(), operations));
      }
    }
    if (walk.violation() != null) {
      candidates.add(walk.candidate(rank, decider.answers.toIntArray()));
    }
  }

  Walk walk() {
    return walk;
  }

  @Override
  public void add(long time, int node, Fact fact, FactClass type) {
    coverage.add(time, node, fact, type);
    if (FactClass.of(fact).transition()
        && fact instanceof DriverFact.Transition handling
        && handling.isUnusual()) {
      // Whether work is still to come tells a transition in mid-run from one at the end.
      int context =
          Math.min(walk.taken().size(), 3) * 2 + (operations < space.operations() ? 1 : 0);
      reach(TransitionMarks.pairOf(handling) * CONTEXTS + context);
    } else if (fact instanceof OpFact.OpStarted) {
      operations++;
    }
  }

  private void reach(int feature) {
    novel |= !features.get(feature);
    features.set(feature);
  }
}
