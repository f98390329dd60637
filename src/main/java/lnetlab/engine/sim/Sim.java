package lnetlab.engine.sim;

import java.util.List;
import lnetlab.core.history.History;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;

/** Runs scenarios to their end on the calling thread. */
public final class Sim {
  private static final int STEPS_BETWEEN_REPORTS = 20_000;

  private Sim() {}

  public static Outcome run(Scenario scenario) {
    return run(scenario, List.of(), Progress.NONE);
  }

  /** Runs a scenario, and shows its history to the listeners too. */
  public static Outcome run(Scenario scenario, List<History> listeners, Progress progress) {
    ResultCollector collector = new ResultCollector(scenario, listeners);
    World world = new World(scenario, collector);
    while (world.run(STEPS_BETWEEN_REPORTS)) {
      collector.report(progress);
    }
    return collector.conclude(world.scheduler(), "sim", List.of());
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
