package lnetlab.engine.sim;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import lnetlab.core.history.History;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;

/** Runs scenarios to their end on the calling thread. */
public final class Sim {
  private static final int STEPS_BETWEEN_REPORTS = 20_000;

  private static final long LEAST_STEPS = 3_000_000;
  private static final long LONGER = 10;

  private Sim() {}

  public static Outcome run(Scenario scenario) {
    return run(scenario, List.of(), Progress.NONE);
  }

  /** Runs a scenario, and shows its history to the listeners too. */
  public static Outcome run(Scenario scenario, List<History> listeners, Progress progress) {
    return play(
            scenario,
            listeners,
            (collector, taken) -> {
              collector.report(progress);
              return false;
            })
        .orElseThrow();
  }

  /** As {@link #run}, for a run that nobody asked for. It is empty if that takes more steps. */
  public static Optional<Outcome> runWithin(
      long steps, Scenario scenario, List<History> listeners) {
    return play(scenario, listeners, (collector, taken) -> taken >= steps);
  }

  /** It is empty if it was told to stop before the run was over, or if that takes more steps. */
  public static Optional<Outcome> runUnless(BooleanSupplier stop, Scenario scenario, long steps) {
    return play(scenario, List.of(), (collector, taken) -> taken >= steps || stop.getAsBoolean());
  }

  /** The same, for a run that a listener's findings may make needless. */
  public static Optional<Outcome> runUnless(
      BooleanSupplier stop, Scenario scenario, List<History> listeners) {
    return play(scenario, listeners, (collector, taken) -> stop.getAsBoolean());
  }

  private static Optional<Outcome> play(
      Scenario scenario, List<History> listeners, BiPredicate<ResultCollector, Long> stop) {
    ResultCollector collector = new ResultCollector(scenario, listeners);
    World world = new World(scenario, collector);
    for (long taken = STEPS_BETWEEN_REPORTS;
        world.run(STEPS_BETWEEN_REPORTS);
        taken += STEPS_BETWEEN_REPORTS) {
      if (stop.test(collector, taken)) {
        return Optional.empty();
      }
    }
    return Optional.of(collector.conclude(world.scheduler(), "sim", List.of()));
  }

  /**
   * How many steps a variant may take of a run with this many facts. That of a small one may loop
   * for an hour.
   */
  public static long stepsForVariantOf(long facts) {
    return LEAST_STEPS + LONGER * facts;
  }

  /** Plays a scenario's history, unchecked, until it ends or passes the given time. */
  public static void replay(Scenario scenario, long until, History history) {
    World world = new World(scenario, history);
    boolean going = true;
    while (going && world.scheduler().lastFact() <= until) {
      going = world.run(1);
    }
  }
}
