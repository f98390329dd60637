package lnetlab.shrink;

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
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Rewrite;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.Sizes;
import lnetlab.scenario.spec.When;

/** Takes a workload's repeated operations apart. */
final class SingleOperations {
  private SingleOperations() {}

  /** The same run with each operation that started as an entry of its own, so that any can go. */
  static ScenarioFile of(TrialRun replay) {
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
        plan.kind() == OpKind.PING || plan.kind() == OpKind.FSYNC
            ? null
            : Sizes.of(plan.sizeOf(op, scenario.seed())),
        OperationSpec.Repetition.ONCE,
        entry.addressing(),
        plan.file() == null
            ? entry.fileIo()
            : new OperationSpec.FileIo(
                scenario.ops().fileName(plan.file().file()),
                plan.kind() == OpKind.FSYNC ? null : plan.file().blockOf(op),
                entry.fileIo().failover(),
                entry.fileIo().mode(),
                entry.fileIo().mounted()));
  }
}
