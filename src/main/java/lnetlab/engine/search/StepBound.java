package lnetlab.engine.search;

import lnetlab.engine.sim.Sim;
import lnetlab.scenario.Scenario;

/** How many steps one run of a search may take. That follows from the scenario's own run. */
public final class StepBound {
  private static final long LEAST = Sim.stepsForVariantOf(0);

  private final Scenario scenario;
  private long steps;

  StepBound(Scenario scenario) {
    this.scenario = scenario;
  }

  /** A short run is spared the question. */
  boolean isPassedBy(long taken) {
    return taken > LEAST && taken > get();
  }

  public synchronized long get() {
    if (steps == 0) {
      steps = Sim.stepsForVariantOf(Sim.run(scenario).facts());
    }
    return steps;
  }
}
