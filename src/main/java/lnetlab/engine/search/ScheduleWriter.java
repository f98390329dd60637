package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.time.NamedTimes;
import lnetlab.fault.Rewrite;
import lnetlab.lnd.OpEvent;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.plan.OpTable;
import lnetlab.plan.TimeSlot;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.spec.OperationSpec;
import lnetlab.spec.Sizes;
import lnetlab.spec.When;

/** Writes a walk down as a scenario. */
final class ScheduleWriter {
  private ScheduleWriter() {}

  /** The scenario with the walk's faults at fixed times, and its threads' steps in order. */
  static ScenarioFile of(SearchSpace space, Candidate candidate) {
    Scenario scenario = space.scenario();
    List<String> order = new ArrayList<>();
    Walk walk =
        new Walk(
            space,
            Decider.replaying(candidate.answers()),
            (time, node, fact) -> {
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
    NamedTimes namedTimes = walk.world().namedTimes();
    long end = walk.world().scheduler().lastFact() + 1;
    return scenario
        .file()
        .edit(
            draft -> {
              for (Walk.Taken fault : walk.taken()) {
                draft.faults.add(
                    fault
                        .injection()
                        .spell(
                            scenario,
                            fault.at(),
                            namedTimes.isKnown(fault.slot())
                                ? namedTimes.timeOf(fault.slot())
                                : Math.max(end, fault.at() + 1)));
              }
              if (!order.isEmpty()) {
                draft.order.clear();
                draft.order.addAll(order);
              }
            });
  }

  /** The same run with each operation that started as an entry of its own, so that any can go. */
  static ScenarioFile withSingleOperations(TrialRun replay) {
    OpTable ops = replay.scenario().ops();
    List<OperationSpec> singles = new ArrayList<>();
    Map<String, String> renamed = new HashMap<>();
    replay
        .occurrences()
        .forEach(
            (occurrence, time) -> {
              OpId op = occurrence.op();
              if (occurrence.event() == OpEvent.STARTED
                  && ops.sourceOf(op).plan().at() != NamedTimes.NONE) {
                String id = ops.name(op).replaceAll("[#/]", "-");
                renamed.put(ops.name(op), id);
                singles.add(single(replay.scenario(), op, id, time));
              }
            });
    UnaryOperator<String> names = name -> renamed.getOrDefault(name, name);
    return replay
        .file()
        .edit(
            draft -> {
              draft.workload.clear();
              draft.workload.addAll(singles);
              draft.commands.replaceAll(
                  command ->
                      command.at() == null
                          ? command
                          : command.startingAt(command.at().renaming(names)));
              draft.faults.replaceAll(fault -> fault.rewritten(Rewrite.ofOps(names)));
            });
  }

  private static OperationSpec single(Scenario scenario, OpId op, String id, long time) {
    OpTable.Source source = scenario.ops().sourceOf(op);
    StreamPlan plan = source.plan();
    OperationSpec entry = scenario.file().workload().get(TimeSlot.indexOf(plan.at()));
    Nid to = plan.addressing().to();
    return new OperationSpec(
        id,
        When.at(time),
        plan.kind(),
        List.of(scenario.nodes().name(source.initiator())),
        List.of(to == null ? scenario.nodes().name(plan.target()) : to.toString()),
        plan.kind() == OpKind.PING ? null : Sizes.of(plan.sizeOf(op, scenario.seed())),
        OperationSpec.Repetition.ONCE,
        entry.addressing(),
        plan.file() == null
            ? entry.fileIo()
            : new OperationSpec.FileIo(
                scenario.ops().fileName(plan.file().file()),
                plan.file().blockOf(op),
                entry.fileIo().failover()));
  }
}
