package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.time.NamedTimes;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.Spans;
import lnetlab.memory.StepKind;
import lnetlab.scenario.plan.ProcessTree.Script;
import lnetlab.scenario.spec.StepSpec;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Turns the steps of one node's threads into instructions. */
final class StepPlanner {
  private final int node;
  private final NodeTable nodes;
  private final OpTable ops;
  private final ProcessTree tree;
  private final MemoryLayout layout;
  private final List<String> locks = new ArrayList<>();

  /** For each region, the threads that unmap it. Under the empty name are those that call exec. */
  private final Map<String, Set<String>> unmappers = new HashMap<>();

  /** What the thread that is being read has unmapped so far. */
  private final Set<String> unmapped = new HashSet<>();

  private int writes;

  StepPlanner(int node, NodeTable nodes, OpTable ops, ProcessTree tree, MemoryLayout layout) {
    this.node = node;
    this.nodes = nodes;
    this.ops = ops;
    this.tree = tree;
    this.layout = layout;
  }

  /** Notes the regions that a thread uses and unmaps. All are surveyed before any is read. */
  void survey(Script thread) {
    thread.forEachStep(
        (step, place) -> {
          if (step instanceof StepSpec.OnRegion use) {
            layout.survey(use, place);
          }
          unmappedBy(step)
              .ifPresent(
                  name ->
                      unmappers
                          .computeIfAbsent(name, unused -> new HashSet<>())
                          .add(thread.name()));
        });
  }

  List<MemoryPlan.Instruction> read(Script thread) {
    List<MemoryPlan.Instruction> script = new ArrayList<>();
    unmapped.clear();
    thread.forEachStep((step, place) -> script.addAll(readStep(step, place, thread)));
    return List.copyOf(script);
  }

  static Optional<Integer> below(int bound, @Nullable Integer value, Place place) {
    return place.check(value, given -> (int) Units.whole(given.toString(), 0, bound - 1));
  }

  private static Optional<String> unmappedBy(StepSpec step) {
    return step instanceof StepSpec.Unmap unmap
        ? Optional.of(unmap.region())
        : Optional.of("").filter(unused -> step instanceof StepSpec.Exec);
  }

  private List<MemoryPlan.Instruction> readStep(StepSpec step, Place place, Script thread) {
    StepKind kind = step.kind();
    Place subject = place.get(Names.of(kind));
    unmappedBy(step).ifPresent(unmapped::add);
    if (step instanceof StepSpec.OnRegion access) {
      return subject
          .check(access.region(), layout::numberOf)
          .map(region -> readAccess(access, place, region, thread))
          .stream()
          .toList();
    } else if (step instanceof StepSpec.OnLock lock) {
      return List.of(instruction(kind, lockNumber(lock.lock())));
    } else if (step instanceof StepSpec.OnThreads others) {
      return subject
          .checkEach(others.threads(), name -> tree.threadsNamed(name, kind, thread))
          .stream()
          .flatMap(List::stream)
          .map(other -> instruction(kind, other))
          .toList();
    }
    return List.of(
        instruction(
            kind,
            step instanceof StepSpec.Fork fork ? tree.processes().indexOf(fork.process()) : 0));
  }

  private MemoryPlan.Instruction readAccess(
      StepSpec.OnRegion step, Place place, int number, Script thread) {
    MemoryPlan.Region region = layout.regions().get(number);
    Spans spans = Spans.of(region);
    if (step instanceof StepSpec.OnPages pages && layout.hasKnownSize(region.name())) {
      spans =
          below(region.pages(), pages.page(), place.get("page"))
              .map(page -> Spans.one(layout.spanAt(region.firstPage() + page)))
              .orElse(spans);
    }
    int value = 0;
    if (step instanceof StepSpec.Write write) {
      value = requireNonNullElse(write.value(), ++writes);
    } else if (step instanceof StepSpec.Protect protect) {
      value = requireNonNullElse(protect.writable(), false) ? 1 : 0;
    } else if (step instanceof StepSpec.Map map && map.reuse() != null) {
      value = 1;
      checkUnmapped(map.reuse(), place.get("reuse"), thread);
    }
    return new MemoryPlan.Instruction(
        step.kind(),
        number,
        spans,
        value,
        step instanceof StepSpec.Transfer transfer ? readTransfer(transfer, region, place) : null);
  }

  /** Another thread's unmap may come at any time, and the map waits for it. */
  private void checkUnmapped(String name, Place place, Script thread) {
    boolean freed =
        Stream.of(name, "")
            .anyMatch(
                each ->
                    unmapped.contains(each)
                        || unmappers.getOrDefault(each, Set.of()).stream()
                            .anyMatch(other -> !other.equals(thread.name())));
    if (!freed && layout.has(name)) {
      place.problem(
          Names.quote(name) + " is still mapped; put a step {unmap: " + name + "} before this one");
    }
  }

  private StreamPlan readTransfer(StepSpec.Transfer step, MemoryPlan.Region region, Place place) {
    boolean put = step.kind() == StepKind.PUT;
    Place other = place.get(put ? "to" : "from");
    int peer = nodes.one(step.peer(), other);
    if (nodes.members(step.peer(), other).length > 0
        && (peer == node || !nodes.canReach(node, peer, nodes.nid(peer)))) {
      other.problem("name another node on the same network");
    }
    if (region.size() > Parts.MAX_TRANSFER) {
      place.problem(
          "%s has %s, and one transfer moves at most %s; map the part to move as a region of its own"
              .formatted(
                  Names.quote(region.name()),
                  Units.formatSize(region.size()),
                  Units.formatSize(Parts.MAX_TRANSFER)));
    }
    String file = step.file();
    if (file == null && step.block() != null) {
      place.get("block").problem("only a file has blocks; add 'file'");
    }
    OpKind op = file == null ? put ? OpKind.PUT : OpKind.GET : put ? OpKind.WRITE : OpKind.READ;
    OpTable.Entry entry = ops.addEntry(step.id(), place.get("id"), op, 1, 1, false);
    int size = (int) Math.min(region.size(), Parts.MAX_TRANSFER);
    StreamPlan stream =
        new StreamPlan(
            entry.firstStream(),
            op,
            peer,
            NamedTimes.NONE,
            0,
            0,
            1,
            0,
            1,
            size,
            size,
            0,
            file == null
                ? StreamPlan.Addressing.USUAL
                : StreamPlan.Addressing.at(nodes.nidFacing(peer, node).orElse(nodes.nid(peer))),
            file == null
                ? null
                : new StreamPlan.FileTarget(
                    ops.fileNumber(file), requireNonNullElse(step.block(), 0), false, true));
    ops.addStream(entry, node, stream);
    return stream;
  }

  private int lockNumber(String name) {
    if (!locks.contains(name)) {
      locks.add(name);
    }
    return locks.indexOf(name);
  }

  private static MemoryPlan.Instruction instruction(StepKind kind, int subject) {
    return new MemoryPlan.Instruction(kind, subject, Spans.NONE, 0, null);
  }
}
