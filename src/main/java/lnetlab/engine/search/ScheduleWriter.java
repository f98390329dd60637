package lnetlab.engine.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.OpEvent;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.scenario.OpTable;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.TimeSlot;
import org.jspecify.annotations.Nullable;

/** Writes a walk down as a scenario. */
final class ScheduleWriter {
  private ScheduleWriter() {}

  /** The scenario with the walk's faults at fixed times, and its threads' steps in order. */
  static Document of(SearchSpace space, Candidate candidate) {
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
        .document()
        .edit(
            root -> {
              for (Walk.Taken fault : walk.taken()) {
                Document.listAt(root, "faults")
                    .add(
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
                root.put("order", order);
              }
            });
  }

  /** The same run with each operation that started as an entry of its own, so that any can go. */
  static Document withSingleOperations(TrialRun replay) {
    OpTable ops = replay.scenario().ops();
    return replay
        .document()
        .edit(
            root -> {
              List<Object> entries = List.copyOf(Document.listAt(root, "workload"));
              List<Object> singles = new ArrayList<>();
              Map<String, String> renamed = new HashMap<>();
              replay
                  .occurrences()
                  .forEach(
                      (occurrence, time) -> {
                        OpId op = occurrence.op();
                        int at =
                            occurrence.event() == OpEvent.STARTED
                                ? ops.sourceOf(op).plan().at()
                                : NamedTimes.NONE;
                        if (at != NamedTimes.NONE) {
                          renamed.put(ops.name(op), ops.name(op).replaceAll("[#/]", "-"));
                          singles.add(
                              single(
                                  Document.asMap(entries.get(TimeSlot.indexOf(at))),
                                  replay.scenario(),
                                  op,
                                  requireNonNull(renamed.get(ops.name(op))),
                                  time));
                        }
                      });
              root.put("workload", singles);
              rename(root.get("faults"), renamed);
            });
  }

  private static Map<String, Object> single(
      Map<String, Object> entry, Scenario scenario, OpId op, String id, long time) {
    OpTable.Source source = scenario.ops().sourceOf(op);
    StreamPlan plan = source.plan();
    Map<String, Object> single =
        Document.map(
            "id",
            id,
            "at",
            Time.format(time),
            "op",
            Names.of(plan.kind()),
            "from",
            scenario.nodes().name(source.initiator()),
            "to",
            scenario.nodes().name(plan.target()),
            "size",
            Units.formatSize(plan.sizeOf(op, scenario.seed())));
    if (plan.file() != null) {
      single.putAll(
          Document.map(
              "file",
              scenario.ops().fileName(plan.file().file()),
              "block",
              plan.file().blockOf(op)));
    }
    entry.forEach(single::putIfAbsent);
    single.keySet().removeAll(Set.of("count", "every", "concurrency", "pairing"));
    return single;
  }

  private static void rename(@Nullable Object value, Map<String, String> renamed) {
    if (value instanceof List<?> items) {
      items.forEach(item -> rename(item, renamed));
    } else if (value instanceof Map<?, ?> map) {
      Document.asMap(map)
          .computeIfPresent(
              "op", (key, name) -> renamed.getOrDefault(name.toString(), name.toString()));
      map.values().forEach(item -> rename(item, renamed));
    }
  }
}
