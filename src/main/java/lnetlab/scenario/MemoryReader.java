package lnetlab.scenario;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.time.NamedTimes;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.memory.StepKind;

/** Reads the processes of one node, and lays out their memory. */
final class MemoryReader {
  private static final int MAX_CPUS = 64;
  private static final int MAX_PAGES = 2048;
  private static final int MAX_THREADS = 64;

  private record ThreadSource(String name, int process, Field field) {}

  private final int node;
  private final NodeTable nodes;
  private final OpTable ops;
  private final TimeReader namedTimes;
  private final MemorySettings settings;
  private final int cpus;
  private final List<String> processes = new ArrayList<>();
  private final List<ThreadSource> threads = new ArrayList<>();
  private final List<MemoryPlan.Region> regions = new ArrayList<>();
  private final List<MemorySettings.Mapping> pages = new ArrayList<>();
  private final List<String> locks = new ArrayList<>();
  private final Set<String> forked = new HashSet<>();
  private final Set<String> started = new HashSet<>();
  private int endOfLastRegion;
  private int writes;

  private MemoryReader(int node, Field root, NodeTable nodes, OpTable ops, TimeReader namedTimes) {
    this.node = node;
    this.nodes = nodes;
    this.ops = ops;
    this.namedTimes = namedTimes;
    settings =
        readSettings(
            nodes.field(node).get("memory"),
            readSettings(root.get("memory"), MemorySettings.DEFAULT));
    cpus = cpusOf(nodes.field(node));
  }

  static int cpusOf(Field node) {
    return node.get("cpus").whole(1, MAX_CPUS, 4);
  }

  static MemorySettings readSettings(Field field, MemorySettings outer) {
    field.allowing("fork", "dma", "mapping", "cow");
    return new MemorySettings(
        field.get("fork").choice(MemorySettings.Fork.class, "fork").orElse(outer.fork()),
        field.get("dma").choice(MemorySettings.Dma.class, "dma").orElse(outer.dma()),
        field
            .get("mapping")
            .choice(MemorySettings.Mapping.class, "mapping")
            .orElse(outer.mapping()),
        field.get("cow").choice(MemorySettings.Cow.class, "cow").orElse(outer.cow()));
  }

  /** The plans of the nodes that have processes. */
  static Map<Integer, MemoryPlan> read(
      Field root, NodeTable nodes, OpTable ops, TimeReader namedTimes) {
    Map<Integer, MemoryReader> readers = new TreeMap<>();
    Map<String, Field> all = root.get("processes").entries();
    Set<String> placed = new HashSet<>();
    all.forEach(
        (name, field) -> {
          if (field.get("node").isPresent() && nodes.size() > 0) {
            readers
                .computeIfAbsent(
                    nodes.readOne(field.get("node")),
                    node -> new MemoryReader(node, root, nodes, ops, namedTimes))
                .addFamily(name, all, placed);
          }
        });
    all.forEach(
        (name, field) -> {
          if (!placed.contains(name)) {
            field.problem(
                "nothing starts this process; give it a 'node', or add a step {fork: "
                    + name
                    + "}");
          }
        });
    List<Field> order = new ArrayList<>(root.get("order").items());
    Map<Integer, MemoryPlan> plans = new TreeMap<>();
    int[] threadNumber = {0};
    readers.forEach((node, reader) -> plans.put(node, reader.plan(order, threadNumber)));
    order.forEach(
        turn ->
            turn.problem(
                Names.quote(turn.text(""))
                    + " names no step; write THREAD.STEP, as in a.write, or cpu2.flush"));
    return plans;
  }

  /** Adds a process, and those that it forks. */
  private void addFamily(String name, Map<String, Field> all, Set<String> placed) {
    Field field = requireNonNull(all.get(name));
    if (!placed.add(name) || threads.size() > MAX_THREADS) {
      field.problem(
          threads.size() > MAX_THREADS
              ? "a node has at most " + MAX_THREADS + " threads"
              : "this process is started twice; it has either a 'node' or one fork");
      return;
    }
    field.allowing("node", "threads", "steps", "cpu", "at").exclusive("threads", "steps");
    int process = processes.size();
    processes.add(field.holding(name).name(name));
    Map<String, Field> own =
        field.get("threads").isPresent() ? field.get("threads").entries() : Map.of(name, field);
    own.forEach(
        (thread, script) -> {
          if (field.get("threads").isPresent()) {
            script.allowing("steps", "cpu", "at").holding(thread).name(thread);
          }
          if (indexOfThread(thread) >= 0) {
            script.problem("another thread on this node is already called " + Names.quote(thread));
          }
          threads.add(new ThreadSource(thread, process, script));
        });
    for (Field step :
        own.values().stream().flatMap(script -> script.get("steps").items().stream()).toList()) {
      step.get("start").items().forEach(thread -> started.add(thread.text("")));
      step.get("fork")
          .parse(child -> find("process", child, List.copyOf(all.keySet())))
          .ifPresent(
              unused -> {
                forked.add(step.get("fork").text(""));
                addFamily(step.get("fork").text(""), all, placed);
              });
    }
  }

  private MemoryPlan plan(List<Field> order, int[] threadNumber) {
    List<Field> steps =
        threads.stream().flatMap(thread -> thread.field().get("steps").items().stream()).toList();
    Set<String> buffers =
        steps.stream()
            .flatMap(step -> Stream.of("register", "put", "get").map(key -> step.get(key).text("")))
            .collect(Collectors.toSet());
    steps.stream()
        .filter(step -> step.get("map").isPresent())
        .forEach(step -> layOut(step, buffers));
    List<MemoryPlan.ThreadPlan> plans = new ArrayList<>();
    for (ThreadSource thread : threads) {
      boolean awaitsStart = started.contains(thread.name());
      boolean awaitsOthers = awaitsStart || forked.contains(processes.get(thread.process()));
      if (awaitsOthers && thread.field().get("at").isPresent()) {
        thread
            .field()
            .get("at")
            .problem("a fork or a 'start' begins this thread, so it has no time of its own");
      }
      int at =
          awaitsOthers
              ? NamedTimes.NONE
              : namedTimes.read(
                  thread.field().get("at"), TimeSlot.THREAD_AT.of(threadNumber[0]++), 0);
      List<MemoryPlan.Instruction> script =
          thread.field().get("steps").items().stream()
              .flatMap(step -> readStep(step, thread).stream())
              .toList();
      plans.add(
          new MemoryPlan.ThreadPlan(
              thread.name(),
              thread.process(),
              thread.field().get("cpu").whole(0, cpus - 1, plans.size() % cpus),
              at,
              !awaitsStart,
              script));
    }
    List<MemoryPlan.Turn> turns = new ArrayList<>();
    order.removeIf(turn -> readTurn(turn.text("")).map(turns::add).orElse(false));
    return new MemoryPlan(
        settings,
        cpus,
        List.copyOf(pages),
        List.copyOf(regions),
        List.copyOf(processes),
        plans,
        turns);
  }

  /** A region starts on a page of its own, unless it is to lie beside the one before it. */
  private void layOut(Field step, Set<String> buffers) {
    String name = step.get("map").name("");
    int size =
        Math.max(1, step.get("size").parse(WorkloadReader::size).orElse(MemoryPlan.PAGE_SIZE));
    if (regionNames().contains(name) || pages.size() > MAX_PAGES) {
      step.problem(
          pages.size() > MAX_PAGES
              ? "a node has at most " + MAX_PAGES + " pages"
              : Names.quote(name) + " is mapped twice");
      return;
    }
    boolean beside = step.get("beside").isPresent();
    if (beside
        && (regions.isEmpty()
            || !regions.get(regions.size() - 1).name().equals(step.get("beside").text(""))
            || endOfLastRegion % MemoryPlan.PAGE_SIZE == 0)) {
      step.get("beside")
          .problem(
              "it must name the region that is mapped just before, and that one must end within a page");
    }
    int start = beside ? endOfLastRegion : pages.size() * MemoryPlan.PAGE_SIZE;
    endOfLastRegion = start + size;
    int first = start / MemoryPlan.PAGE_SIZE;
    int last = (endOfLastRegion - 1) / MemoryPlan.PAGE_SIZE;
    // The dontfork setting is ibv_fork_init, which marks only what gets registered.
    boolean spared =
        settings.mapping() == MemorySettings.Mapping.DONTFORK && !buffers.contains(name);
    MemorySettings.Mapping mapping =
        step.get("mapping")
            .choice(MemorySettings.Mapping.class, "mapping")
            .orElse(spared ? MemorySettings.Mapping.PRIVATE : settings.mapping());
    for (int page = first; page <= last; page++) {
      if (page == pages.size()) {
        pages.add(mapping);
      } else if (mapping != MemorySettings.Mapping.PRIVATE) {
        pages.set(page, mapping);
      }
    }
    regions.add(
        new MemoryPlan.Region(
            name,
            size,
            first,
            last - first + 1,
            regions.stream().mapToInt(MemoryPlan.Region::pages).sum()));
  }

  private List<MemoryPlan.Instruction> readStep(Field step, ThreadSource thread) {
    if (!step.isMapping() && !step.isList() && step.text("").equals("exit")) {
      return List.of(instruction(StepKind.EXIT, 0));
    }
    List<StepKind> verbs =
        Stream.of(StepKind.values())
            .filter(kind -> kind.isInstruction() && kind != StepKind.EXIT)
            .toList();
    List<StepKind> used =
        verbs.stream().filter(kind -> step.get(Names.of(kind)).isPresent()).toList();
    if (used.size() != 1) {
      step.problem(
          "a step is 'exit', or has one of "
              + verbs.stream().map(Names::of).collect(Collectors.joining(", "))
              + ", like {write: buffer}");
      return List.of();
    }
    StepKind kind = used.get(0);
    Field subject = step.get(Names.of(kind));
    step.allowing(
        Stream.concat(
                Stream.of(Names.of(kind)),
                Stream.of(
                    switch (kind) {
                      case MAP -> new String[] {"size", "mapping", "beside"};
                      case WRITE -> new String[] {"page", "value"};
                      case READ -> new String[] {"page"};
                      case PUT -> new String[] {"to", "id"};
                      case GET -> new String[] {"from", "id"};
                      default -> new String[0];
                    }))
            .toList());
    return switch (kind) {
      case LOCK, UNLOCK -> List.of(instruction(kind, lockNumber(subject.name(""))));
      case FORK -> List.of(instruction(kind, processes.indexOf(subject.text(""))));
      case START, WAIT ->
          subject.items().stream()
              .flatMap(item -> item.parse(name -> threadsNamed(name, kind, thread)).stream())
              .flatMap(List::stream)
              .map(other -> instruction(kind, other))
              .toList();
      default ->
          subject
              .parse(name -> find("region", name, regionNames()))
              .map(region -> readAccess(step, kind, region))
              .stream()
              .toList();
    };
  }

  private MemoryPlan.Instruction readAccess(Field step, StepKind kind, int region) {
    if (kind != StepKind.PUT && kind != StepKind.GET) {
      int value =
          kind == StepKind.WRITE ? step.get("value").whole(0, Integer.MAX_VALUE, ++writes) : 0;
      return new MemoryPlan.Instruction(
          kind,
          region,
          step.get("page").whole(0, regions.get(region).pages() - 1, -1),
          value,
          0,
          OpId.NONE);
    }
    Field other = step.required(kind == StepKind.PUT ? "to" : "from", "peer");
    int[] named = nodes.readMembers(other);
    int peer = nodes.readOne(other);
    if (named.length > 0
        && (peer == node
            || !((nodes.isSite(node) && nodes.isSite(peer))
                || nodes.isOn(node, nodes.nid(peer).net())))) {
      other.problem("name another node on the same network");
    }
    OpKind op = kind == StepKind.PUT ? OpKind.PUT : OpKind.GET;
    OpTable.Entry entry = ops.addEntry(step.get("id"), op, 1, 1, false);
    int size = regions.get(region).size();
    ops.addStream(
        entry,
        node,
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
            null));
    return new MemoryPlan.Instruction(kind, region, -1, 0, peer, new OpId(entry.firstStream(), 1));
  }

  /** A thread starts others of its own process, and may wait for any thread or process. */
  private List<Integer> threadsNamed(String name, StepKind kind, ThreadSource caller) {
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
            .map(ThreadSource::name)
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
    return threads.stream().map(ThreadSource::name).toList().indexOf(name);
  }

  private List<String> regionNames() {
    return regions.stream().map(MemoryPlan.Region::name).toList();
  }

  private static MemoryPlan.Instruction instruction(StepKind kind, int subject) {
    return new MemoryPlan.Instruction(kind, subject, -1, 0, 0, OpId.NONE);
  }

  private static int find(String what, String name, List<String> known) {
    if (!known.contains(name)) {
      throw new IllegalArgumentException(Names.unknown(what, name, known));
    }
    return known.indexOf(name);
  }
}
