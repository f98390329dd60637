package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import lnetlab.io.Names;
import lnetlab.memory.StepKind;
import lnetlab.scenario.spec.ProcessSpec;
import lnetlab.scenario.spec.StepSpec;
import lnetlab.scenario.yaml.Place;

/** The processes and threads of one node, and which of them forks or starts which. */
final class ProcessTree {
  private static final int MAX_THREADS = 64;

  /** A thread as the file gives it. */
  record Script(String name, int process, ProcessSpec.ThreadSpec spec, Place place) {
    void forEachStep(BiConsumer<StepSpec, Place> action) {
      place.get("steps").forEach(spec.steps(), action);
    }
  }

  private final MemoryPlanner.Keys keys;
  private final List<String> processes = new ArrayList<>();
  private final List<Script> threads = new ArrayList<>();
  private final Set<String> forked = new HashSet<>();
  private final Set<String> started = new HashSet<>();

  ProcessTree(MemoryPlanner.Keys keys) {
    this.keys = keys;
  }

  List<String> processes() {
    return processes;
  }

  List<Script> threads() {
    return threads;
  }

  /** Adds a process, and those that it forks. */
  void addFamily(String name, Set<String> placed) {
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

  boolean hasOwnTime(Script thread) {
    return !awaitsStart(thread) && !forked.contains(processes.get(thread.process()));
  }

  boolean awaitsStart(Script thread) {
    return started.contains(thread.name());
  }

  /** A thread starts others of its own process, and may wait for any thread or process. */
  List<Integer> threadsNamed(String name, StepKind kind, Script caller) {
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

  int indexOfThread(String name) {
    return threads.stream().map(Script::name).toList().indexOf(name);
  }

  private static int find(String what, String name, List<String> known) {
    if (!known.contains(name)) {
      throw new IllegalArgumentException(Names.unknown(what, name, known));
    }
    return known.indexOf(name);
  }
}
