package lnetlab.engine.sweep;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.search.Workers;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;

/** Makes the runs of a sweep, or of one shard of it, on several threads. */
public final class SweepRunner {
  /** A cell whose runs are under way. Only a few are at any time, as runs are taken in order. */
  private record Open(Scenario scenario, CellTally tally) {}

  private final SweepPlan plan;
  private final int shard;
  private final int shards;
  private final Progress progress;
  private final AtomicLong next;
  private final Map<Integer, Open> open = new HashMap<>();
  private final List<CellTally.Sum> sums;
  private long done;

  /** A shard takes the runs whose numbers leave this remainder. */
  public SweepRunner(SweepPlan plan, int shard, int shards, Progress progress) {
    this.plan = plan;
    this.shard = shard;
    this.shards = shards;
    this.progress = progress;
    next = new AtomicLong(shard);
    sums = new ArrayList<>(Collections.nCopies(plan.cells(), new CellTally().sum()));
  }

  /**
   * Gives a sum for each cell. Once it is told to stop, those have only the runs that had ended.
   */
  public List<CellTally.Sum> run(int threads, BooleanSupplier stop) {
    Workers.map(Collections.nCopies(threads, stop), threads, this::work);
    open.forEach((cell, partial) -> sums.set(cell, partial.tally().sum()));
    return sums;
  }

  private SweepRunner work(BooleanSupplier stop) {
    long seeds = plan.seeds().size();
    long runs = plan.runs();
    try {
      for (long run = next.getAndAdd(shards);
          run < runs && !stop.getAsBoolean();
          run = next.getAndAdd(shards)) {
        int cell = (int) (run / seeds);
        Scenario scenario = scenarioOf(cell).with(Overrides.seed(plan.seeds().get(run % seeds)));
        play(cell, scenario, stop).map(Outcome::ifStarted).ifPresent(outcome -> add(cell, outcome));
      }
      return this;
    } finally {
      // If this thread failed, the others need not go on.
      next.set(runs);
    }
  }

  private Optional<Outcome> play(int cell, Scenario scenario, BooleanSupplier stop) {
    try {
      return Sim.runUnless(stop, scenario, Long.MAX_VALUE);
    } catch (RuntimeException broken) {
      throw new IllegalStateException(
          "at seed " + scenario.seed() + " with " + SweepPlan.nameOf(plan.settings(cell)), broken);
    }
  }

  private synchronized Scenario scenarioOf(int cell) {
    return open.computeIfAbsent(cell, unused -> new Open(plan.scenario(cell), new CellTally()))
        .scenario();
  }

  private synchronized void add(int cell, Outcome outcome) {
    CellTally tally = requireNonNull(open.get(cell)).tally();
    tally.add(outcome);
    long seeds = plan.seeds().size();
    if (tally.runs() == ownRunsBefore((cell + 1) * seeds) - ownRunsBefore(cell * seeds)) {
      sums.set(cell, tally.sum());
      open.remove(cell);
    }
    progress.report("Sweeping", ++done, ownRunsBefore(plan.runs()));
  }

  private long ownRunsBefore(long run) {
    return (run - shard + shards - 1) / shards;
  }
}
