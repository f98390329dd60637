package lnetlab.engine.cluster;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.fabric.wire.Role;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;

/** Starts JVMs on this machine, with this JVM's own classes. None of them outlives it. */
public final class LocalLauncher implements Launcher {
  /** What a JVM takes in all, with room to work. */
  private static final long JVM_MEMORY = 200L << 20;

  /** From about here on, the optimising compiler repays the time that it takes. */
  private static final long LONG_RUN = 50_000;

  private final Path logs;
  private final Duration patience;
  private final RunSecret secret;
  private final List<String> java;
  private final Map<Participant, Process> running = new LinkedHashMap<>();
  private final Set<Participant> logged = new HashSet<>();
  private final Thread onExit = new Thread(this::killAll, "kill-children");
  private boolean closed;

  public LocalLauncher(Scenario scenario, Path logs, Duration patience, RunSecret secret) {
    this.secret = secret;
    this.logs = logs;
    this.patience = patience;
    java = javaCommand(!scenario.ops().areAtMost(LONG_RUN));
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** Refuses a scenario whose JVMs would not fit in the memory that is free. */
  public static void checkRoomFor(Scenario scenario) {
    lackOfRoomFor(scenario)
        .ifPresent(
            why -> {
              throw new BadInput(
                  scenario.origin().name()
                      + ": "
                      + why
                      + "; use --engine sim, or run it on Kubernetes (docs/kubernetes.md)");
            });
  }

  public static long jvmsOf(Scenario scenario) {
    return scenario.nodes().size() + (long) scenario.members();
  }

  /**
   * Why its JVMs would not fit, if they would not. Where free memory is unknown, half of all
   * counts.
   */
  public static Optional<String> lackOfRoomFor(Scenario scenario) {
    long needed = jvmsOf(scenario) * JVM_MEMORY;
    long available =
        FreeMemory.under(Path.of("/"))
            .orElseGet(
                () ->
                    ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                            .getTotalMemorySize()
                        / 2);
    return needed <= available
        ? Optional.empty()
        : Optional.of(
            "%s need about %d MiB, and this machine has %d MiB free"
                .formatted(Names.count(jvmsOf(scenario), "JVM"), needed >> 20, available >> 20));
  }

  /** The command for a JVM like this one, up to its main class. */
  public static List<String> javaCommand(boolean optimising) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xss512k",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError"));
    if (!userChoosesCollector()) {
      command.add("-XX:+UseSerialGC");
    }
    // Actors outlive a small young generation, and a long run would keep copying them.
    command.addAll(
        optimising ? List.of("-Xms80m", "-Xmn56m") : List.of("-Xms48m", "-XX:TieredStopAtLevel=1"));
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            option -> option.startsWith("-XX:SharedArchiveFile=") || option.startsWith("-Xlog:"))
        .forEach(command::add);
    Stream.of(System.getenv().getOrDefault("LNETLAB_JAVA_OPTS", "").split("\\s+"))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    return command;
  }

  /** Java refuses to start with two collectors. A file of options may name one too. */
  private static boolean userChoosesCollector() {
    Pattern choice = Pattern.compile("-XX:(\\+Use\\w+GC\\b|VMOptionsFile=|Flags=)|(^|\\s)@");
    return Stream.of("LNETLAB_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
        .anyMatch(name -> choice.matcher(System.getenv().getOrDefault(name, "")).find());
  }

  @Override
  public synchronized void prepare(Participant participant) {
    if (closed) {
      throw new EmulatorFailure("the run is being stopped");
    }
    List<String> command = new ArrayList<>(java);
    command.addAll(
        List.of(
            Child.class.getName(),
            participant.role().name(),
            Integer.toString(participant.index()),
            patience.toString()));
    // A node's later boots add to its log, but an earlier run's log is replaced.
    File log = new File(logOf(participant));
    ProcessBuilder.Redirect output =
        logged.add(participant)
            ? ProcessBuilder.Redirect.to(log)
            : ProcessBuilder.Redirect.appendTo(log);
    try {
      running.put(
          participant,
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output).start());
    } catch (IOException failure) {
      throw new EmulatorFailure(
          "cannot start a JVM for " + participant + ": " + BadInput.reason(failure), failure);
    }
  }

  @Override
  public synchronized void start(
      Participant participant, String conductor, Consumer<String> onDeath) {
    if (!running.containsKey(participant)) {
      prepare(participant);
    }
    Process process = requireNonNull(running.get(participant));
    // A write fails only if the JVM has died, and that is reported below.
    new PrintWriter(process.getOutputStream(), true, StandardCharsets.UTF_8)
        .println(conductor + "\n" + secret.text());
    var unused =
        process
            .onExit()
            .thenRun(
                () -> {
                  if (isWanted(participant, process)) {
                    onDeath.accept(
                        "its JVM (pid " + process.pid() + ") " + howItEnded(process.exitValue()));
                  }
                });
  }

  private synchronized boolean isWanted(Participant participant, Process process) {
    return process.equals(running.get(participant));
  }

  static String howItEnded(int code) {
    return code > 128 ? "was killed by signal " + (code - 128) : "ended with exit code " + code;
  }

  @Override
  public void kill(Participant participant, Runnable askToHalt) {
    Process process;
    synchronized (this) {
      process = running.remove(participant);
    }
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public String logOf(Participant participant) {
    String name =
        participant.role() == Role.FABRIC
            ? participant.name()
            : "node-" + participant.index() + "-" + Names.forFile(participant.name());
    return logs.resolve(name + ".log").toString();
  }

  private void killAll() {
    List<Process> doomed;
    synchronized (this) {
      closed = true;
      doomed = List.copyOf(running.values());
      running.clear();
    }
    doomed.forEach(Process::destroyForcibly);
    doomed.forEach(process -> process.onExit().join());
  }

  @Override
  public void close() {
    killAll();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running, and has nothing left to kill.
    }
  }
}
