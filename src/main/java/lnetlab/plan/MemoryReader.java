package lnetlab.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.time.NamedTimes;
import lnetlab.io.Names;
import lnetlab.io.Place;
import lnetlab.io.Units;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.memory.Spans;
import lnetlab.memory.StepKind;
import lnetlab.spec.MemorySpec;
import lnetlab.spec.ProcessSpec;
import lnetlab.spec.StepSpec;
import org.jspecify.annotations.Nullable;

/** Turns the processes of one node into its plan, and lays out their memory. */
public final class MemoryReader {
  private static final int USUAL_CPUS = 4;

  private static final int MAX_THREADS = 64;

  /** The keys at the top of a file that are about memory. */
  public record Keys(
      MemorySpec memory, Map<String, ProcessSpec> processes, List<String> order, Place top) {
    Place placeOf(String process) {
      return top.get("processes").get(process);
    }
  }

  private record Script(String name, int process, ProcessSpec.ThreadSpec spec, Place place) {
    void forEachStep(BiConsumer<StepSpec, Place> action) {
      place.get("steps").forEach(spec.steps(), action);
    }
  }

  private final int node;
  private final Keys keys;
  private final NodeTable nodes;
  private final OpTable ops;
  private final MemorySettings settings;
  private final int cpus;
  private final List<String> processes = new ArrayList<>();
  private final List<Script> threads = new ArrayList<>();
  private final MemoryLayout layout;
  private final List<String> locks = new ArrayList<>();
  private final Set<String> forked = new HashSet<>();
  private final Set<String> started = new HashSet<>();

  /** For each region, the threads that unmap it. Under the empty name are those that call exec. */
  private final Map<String, Set<String>> unmappers = new HashMap<>();

  /** What the thread that is being read has unmapped so far. */
  private final Set<String> unmapped = new HashSet<>();

  private int writes;

  private MemoryReader(int node, Keys keys, NodeTable nodes, OpTable ops) {
    this.node = node;
    this.keys = keys;
    this.nodes = nodes;
    this.ops = ops;
    settings = settings(nodes.spec(node).memory(), settings(keys.memory(), MemorySettings.DEFAULT));
    cpus = requireNonNullElse(nodes.spec(node).cpus(), USUAL_CPUS);
    layout = new MemoryLayout(settings.mapping());
  }

  private static MemorySettings settings(MemorySpec spec, MemorySettings outer) {
    return new MemorySettings(
        requireNonNullElse(spec.fork(), outer.fork()),
        requireNonNullElse(spec.dma(), outer.dma()),
        requireNonNullElse(spec.mapping(), outer.mapping()),
        requireNonNullElse(spec.cow(), outer.cow()),
        requireNonNullElse(spec.cache(), outer.cache()));
  }

  /** The plans of the nodes that have processes. */
  public static Map<Integer, MemoryPlan> read(
      Keys keys, NodeTable nodes, OpTable ops, TimeReader namedTimes) {
    Map<Integer, MemoryReader> readers = new TreeMap<>();
    Set<String> placed = new HashSet<>();
    keys.processes()
        .forEach(
            (name, process) -> {
              Place place = keys.placeOf(name);
              if (place.has("node", process.node()) && nodes.size() > 0) {
                readers
                    .computeIfAbsent(
                        nodes.one(process.node(), place.get("node")),
                        node -> new MemoryReader(node, keys, nodes, ops))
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
    for (MemoryReader reader : readers.values()) {
      MemoryPlan plan = reader.plan(namedTimes, threads, taken);
      plans.put(reader.node, plan);
      threads += (int) reader.threads.stream().filter(reader::hasOwnTime).count();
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

  /** Adds a process, and those that it forks. */
  private void addFamily(String name, Set<String> placed) {
    ProcessSpec spec = requireNonNull(keys.processes().get(name));
    Place place = keys.placeOf(name);
    if (!placed.add(name) || threads.size() > MAX_THREADS) {
      place.problem(
          threads.size() > MAX_THREADS
              ? "a node has at most " + MAX_THREADS + " threads"
              : "this process is started twice; it has either a 'node' or one fork");
      return;
    }
    place.exclusive("threads", spec.threads(), "steps", spec.only().steps());
    int process = processes.size();
    processes.add(name);
    List<Script> own =
        spec.threads().isEmpty()
            ? List.of(new Script(name, process, spec.only(), place))
            : spec.threads().entrySet().stream()
                .map(
                    thread ->
                        new Script(
                            thread.getKey(),
                            process,
                            thread.getValue(),
                            place.get("threads").get(thread.getKey())))
                .toList();
    for (Script thread : own) {
      if (indexOfThread(thread.name()) >= 0) {
        thread
            .place()
            .problem("another thread on this node is already called " + Names.quote(thread.name()));
      }
      threads.add(thread);
    }
    own.forEach(thread -> thread.forEachStep((step, at) -> survey(step, at, placed)));
  }

  /** Notes what a step means for other threads. */
  private void survey(StepSpec step, Place place, Set<String> placed) {
    if (step instanceof StepSpec.Start start) {
      started.addAll(start.threads());
    } else if (step instanceof StepSpec.Fork fork) {
      if (place
          .get("fork")
          .check(
              fork.process(),
              child -> find("process", child, List.copyOf(keys.processes().keySet())))
          .isPresent()) {
        forked.add(fork.process());
        addFamily(fork.process(), placed);
      }
    }
  }

  private boolean hasOwnTime(Script thread) {
    return !started.contains(thread.name()) && !forked.contains(processes.get(thread.process()));
  }

  private MemoryPlan plan(TimeReader namedTimes, int earlierThreads, BitSet takenTurns) {
    for (Script thread : threads) {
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
    layout.finish(keys.top().get("processes"));
    List<MemoryPlan.ThreadPlan> plans = new ArrayList<>();
    int number = earlierThreads;
    for (Script thread : threads) {
      Place place = thread.place();
      if (!hasOwnTime(thread) && thread.spec().at() != null) {
        place
            .get("at")
            .problem("a fork or a 'start' begins this thread, so it has no time of its own");
      }
      int at =
          hasOwnTime(thread)
              ? namedTimes.read(
                  thread.spec().at(), place.get("at"), TimeSlot.THREAD_AT.of(number++), 0)
              : NamedTimes.NONE;
      List<MemoryPlan.Instruction> script = new ArrayList<>();
      unmapped.clear();
      thread.forEachStep((step, where) -> script.addAll(readStep(step, where, thread)));
      plans.add(
          new MemoryPlan.ThreadPlan(
              thread.name(),
              thread.process(),
              below(cpus, thread.spec().cpu(), place.get("cpu")).orElse(plans.size() % cpus),
              at,
              !started.contains(thread.name()),
              List.copyOf(script)));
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
        List.copyOf(processes),
        plans,
        turns);
  }

  private static Optional<Integer> below(int bound, @Nullable Integer value, Place place) {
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
      return subject.checkEach(others.threads(), name -> threadsNamed(name, kind, thread)).stream()
          .flatMap(List::stream)
          .map(other -> instruction(kind, other))
          .toList();
    }
    return List.of(
        instruction(
            kind, step instanceof StepSpec.Fork fork ? processes.indexOf(fork.process()) : 0));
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
            1,
            0,
            1,
            size,
            size,
            0,
            StreamPlan.Addressing.USUAL,
            file == null
                ? null
                : new StreamPlan.FileTarget(
                    ops.fileNumber(file), requireNonNullElse(step.block(), 0), new int[] {peer}));
    ops.addStream(entry, node, stream);
    return stream;
  }

  /** A thread starts others of its own process, and may wait for any thread or process. */
  private List<Integer> threadsNamed(String name, StepKind kind, Script caller) {
    if (kind == StepKind.WAIT && processes.contains(name)) {
      return IntStream.range(0, threads.size())
          .filter(i -> threads.get(i).process() == processes.indexOf(name))
          .boxed()
          .toList();
    }
    find(
        "thread",
        name,
        threads.stream()
            .filter(thread -> kind == StepKind.WAIT || thread.process() == caller.process())
            .map(Script::name)
            .toList());
    return List.of(indexOfThread(name));
  }

  private Optional<MemoryPlan.Turn> readTurn(String text) {
    String actor = text.substring(0, Math.max(0, text.lastIndexOf('.')));
    int step = Names.all(StepKind.class).indexOf(text.substring(text.lastIndexOf('.') + 1));
    int number =
        step != StepKind.FLUSH.ordinal()
            ? indexOfThread(actor)
            : IntStream.range(0, cpus)
                .filter(cpu -> actor.equals("cpu" + cpu))
                .findFirst()
                .orElse(-1);
    return step < 0 || number < 0
        ? Optional.empty()
        : Optional.of(new MemoryPlan.Turn(number, StepKind.values()[step]));
  }

  private int lockNumber(String name) {
    if (!locks.contains(name)) {
      locks.add(name);
    }
    return locks.indexOf(name);
  }

  private int indexOfThread(String name) {
    return threads.stream().map(Script::name).toList().indexOf(name);
  }

  private static MemoryPlan.Instruction instruction(StepKind kind, int subject) {
    return new MemoryPlan.Instruction(kind, subject, Spans.NONE, 0, null);
  }

  private static int find(String what, String name, List<String> known) {
    if (!known.contains(name)) {
      throw new IllegalArgumentException(Names.unknown(what, name, known));
    }
    return known.indexOf(name);
  }
}
