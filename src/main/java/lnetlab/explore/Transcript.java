package lnetlab.explore;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.input.Document;
import lnetlab.input.Names;
import lnetlab.input.Units;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.packet.OpId;
import lnetlab.scenario.MomentSlot;
import lnetlab.scenario.OpEvent;
import lnetlab.scenario.OpTable;
import lnetlab.scenario.Scenario;
import lnetlab.time.Moments;
import lnetlab.time.Time;
import lnetlab.workload.StreamPlan;
import org.jspecify.annotations.Nullable;

/** Writes a walk down as a scenario. */
final class Transcript {
  private Transcript() {}

  /** The scenario with the walk's faults at fixed times, and its threads' steps in order. */
  static Document of(Space space, Candidate candidate) {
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
    Moments moments = walk.world().moments();
    long end = walk.world().director().lastFact() + 1;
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
                                moments.isKnown(fault.moment())
                                    ? moments.timeOf(fault.moment())
                                    : Math.max(end, fault.at() + 1)));
              }
              if (!order.isEmpty()) {
                root.put("order", order);
              }
            });
  }

  /** The same run with each operation that started as an entry of its own, so that any can go. */
  static Document withSingleOperations(Replay replay) {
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
                                : Moments.NONE;
                        if (at != Moments.NONE) {
                          renamed.put(ops.name(op), ops.name(op).replaceAll("[#/]", "-"));
                          singles.add(
                              single(
                                  Document.asMap(entries.get(MomentSlot.indexOf(at))),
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
