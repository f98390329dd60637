package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lnetlab.core.time.NamedTimes;
import lnetlab.io.Names;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.memory.StepKind;
import lnetlab.scenario.spec.Linux;
import lnetlab.scenario.spec.MemorySpec;
import lnetlab.scenario.spec.ProcessSpec;
import lnetlab.scenario.yaml.Place;

/** Turns the processes of one node into its plan: its threads, and the order of their steps. */
public final class MemoryPlanner {
  private static final int USUAL_CPUS = 4;

  /** The keys at the top of a file that are about memory. */
  public record Keys(
      MemorySpec memory, Map<String, ProcessSpec> processes, List<String> order, Place top) {
    Place placeOf(String process) {
      return top.get("processes").get(process);
    }
  }

  private final int node;
  private final Keys keys;
  private final NodeTable nodes;
  private final OpTable ops;
  private final MemorySettings settings;
  private final int cpus;
  private final ProcessTree tree;

  private MemoryPlanner(int node, Keys keys, NodeTable nodes, OpTable ops) {
    this.node = node;
    this.keys = keys;
    this.nodes = nodes;
    this.ops = ops;
    settings = settings(nodes.spec(node).memory(), settings(keys.memory(), MemorySettings.DEFAULT));
    cpus = requireNonNullElse(nodes.spec(node).cpus(), USUAL_CPUS);
    tree = new ProcessTree(keys);
  }

  private static MemorySettings settings(MemorySpec spec, MemorySettings outer) {
    Linux kernel = spec.kernel();
    return new MemorySettings(
        requireNonNullElse(spec.fork(), kernel == null ? outer.fork() : kernel.fork()),
        requireNonNullElse(spec.dma(), outer.dma()),
        requireNonNullElse(spec.mapping(), outer.mapping()),
        requireNonNullElse(spec.cow(), outer.cow()),
        requireNonNullElse(spec.cache(), outer.cache()),
        kernel == null ? outer.hugeToo() : kernel.treatsHugeAlike());
  }

  /** The plans of the nodes that have processes. */
  public static Map<Integer, MemoryPlan> read(
      Keys keys, NodeTable nodes, OpTable ops, TimePlanner namedTimes) {
    Map<Integer, MemoryPlanner> readers = new TreeMap<>();
    Set<String> placed = new HashSet<>();
    keys.processes()
        .forEach(
            (name, process) -> {
              Place place = keys.placeOf(name);
              if (place.has("node", process.node()) && nodes.size() > 0) {
                readers
                    .computeIfAbsent(
                        nodes.one(process.node(), place.get("node")),
                        node -> new MemoryPlanner(node, keys, nodes, ops))
                    .tree
                    .addFamily(name, placed);
              }
            });
    keys.processes().keySet().stream()
        .filter(name -> !placed.contains(name))
        .forEach(
            name ->
                keys.placeOf(name)
                    .problem(
                        "nothing starts this process; give it a 'node', or add a step {fork: "
                            + name
                            + "}"));
    BitSet taken = new BitSet();
    Map<Integer, MemoryPlan> plans = new TreeMap<>();
    int threads = 0;
    for (MemoryPlanner reader : readers.values()) {
      MemoryPlan plan = reader.plan(namedTimes, threads, taken);
      plans.put(reader.node, plan);
      threads += (int) reader.tree.threads().stream().filter(reader.tree::hasOwnTime).count();
    }
    List<String> order = keys.order();
    IntStream.range(0, order.size())
        .filter(turn -> !taken.get(turn))
        .forEach(
            turn ->
                keys.top()
                    .get("order")
                    .item(order, turn)
                    .problem(
                        Names.quote(order.get(turn))
                            + " names no step; write THREAD.STEP, as in a.write, or cpu2.flush"));
    return plans;
  }

  private MemoryPlan plan(TimePlanner namedTimes, int earlierThreads, BitSet takenTurns) {
    MemoryLayout layout = new MemoryLayout(settings.mapping());
    StepPlanner steps = new StepPlanner(node, nodes, ops, tree, layout);
    tree.threads().forEach(steps::survey);
    layout.finish(keys.top().get("processes"));
    List<MemoryPlan.ThreadPlan> plans = new ArrayList<>();
    int number = earlierThreads;
    for (ProcessTree.Script thread : tree.threads()) {
      Place place = thread.place();
      if (!tree.hasOwnTime(thread) && thread.spec().at() != null) {
        place
            .get("at")
            .problem("a fork or a 'start' begins this thread, so it has no time of its own");
      }
      int at =
          tree.hasOwnTime(thread)
              ? namedTimes.read(
                  thread.spec().at(), place.get("at"), TimeSlot.THREAD_AT.of(number++), 0)
              : NamedTimes.NONE;
      List<MemoryPlan.Instruction> script = steps.read(thread);
      plans.add(
          new MemoryPlan.ThreadPlan(
              thread.name(),
              thread.process(),
              StepPlanner.below(cpus, thread.spec().cpu(), place.get("cpu"))
                  .orElse(plans.size() % cpus),
              at,
              !tree.awaitsStart(thread),
              script));
    }
    List<MemoryPlan.Turn> turns = new ArrayList<>();
    for (int index = 0; index < keys.order().size(); index++) {
      Optional<MemoryPlan.Turn> turn =
          takenTurns.get(index) ? Optional.empty() : readTurn(keys.order().get(index));
      if (turn.isPresent()) {
        turns.add(turn.get());
        takenTurns.set(index);
      }
    }
    return new MemoryPlan(
        settings,
        cpus,
        List.copyOf(layout.spans()),
        List.copyOf(layout.regions()),
        List.copyOf(tree.processes()),
        plans,
        turns);
  }

  private Optional<MemoryPlan.Turn> readTurn(String text) {
    String actor = text.substring(0, Math.max(0, text.lastIndexOf('.')));
    int step = Names.all(StepKind.class).indexOf(text.substring(text.lastIndexOf('.') + 1));
    int number =
        step != StepKind.FLUSH.ordinal()
            ? tree.indexOfThread(actor)
            : IntStream.range(0, cpus)
                .filter(cpu -> actor.equals("cpu" + cpu))
                .findFirst()
                .orElse(-1);
    return step < 0 || number < 0
        ? Optional.empty()
        : Optional.of(new MemoryPlan.Turn(number, StepKind.values()[step]));
  }
}
