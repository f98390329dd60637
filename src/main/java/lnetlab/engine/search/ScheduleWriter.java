package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.time.NamedTimes;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;

/** Writes a walk down as a scenario. */
public final class ScheduleWriter {
  private ScheduleWriter() {}

  /** The scenario with the walk's faults at fixed times, and its threads' steps in order. */
  public static ScenarioFile of(SearchSpace space, Candidate candidate) {
    Scenario scenario = space.scenario();
    List<String> order = new ArrayList<>();
    Walk walk =
        new Walk(
            space,
            Decider.replaying(candidate.answers()),
            (time, node, fact, type) -> {
              if (fact instanceof MemoryFact.Stepped step) {
                order.add(
                    scenario.memoryOf(node).spell(new MemoryPlan.Turn(step.actor(), step.step())));
              }
            },
            true);
    // A search that stopped at fewer faults was asked fewer questions.
    walk.limitFaults(candidate.budget());
    boolean going = true;
    while (going) {
      going = walk.move();
    }
    ScenarioFile file = withFaultsOf(walk, scenario);
    return order.isEmpty()
        ? file
        : file.edit(
            draft -> {
              draft.order.clear();
              draft.order.addAll(order);
            });
  }

  /** The scenario with the faults of a walk that is over, at fixed times. */
  static ScenarioFile withFaultsOf(Walk walk, Scenario scenario) {
    NamedTimes namedTimes = walk.world().namedTimes();
    long end = walk.world().scheduler().lastFact() + 1;
    return scenario
        .file()
        .edit(
            draft -> {
              for (AddedFaults.Taken fault : walk.taken()) {
                long released =
                    namedTimes.isKnown(fault.slot())
                        ? namedTimes.timeOf(fault.slot())
                        : Math.max(end, fault.at() + 1);
                draft.faults.add(fault.injection().spell(scenario, fault.at(), released));
              }
            });
  }
}
