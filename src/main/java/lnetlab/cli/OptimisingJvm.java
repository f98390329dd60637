package lnetlab.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;

/**
 * Most exhaustive searches are over long before Java's optimising compiler repays its own cost, so
 * the launcher starts them without it. No JVM can turn it on later, so a large search moves to a
 * new one.
 */
final class OptimisingJvm {
  /** From about here on, the compiler pays off. */
  static final long LEAST_TRANSITIONS = 1_000_000;

  private static final String QUICK = "lnetlab.quick";
  private static final String CHILD = "lnetlab.child";
  private static final List<String> QUICK_OPTIONS =
      List.of("-D" + QUICK + "=true", "-XX:TieredStopAtLevel=1");

  private OptimisingJvm() {}

  /** Whether this JVM lacks the compiler, and another could read the same input. */
  static boolean couldHelpWith(Path input) {
    return Boolean.getBoolean(QUICK)
        && Files.isRegularFile(input)
        && !input.startsWith("/dev")
        && !input.startsWith("/proc");
  }

  /** Runs the command there, with this JVM's streams and signals, and gives its exit code. */
  static int run(List<String> arguments) {
    List<String> command =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    QUICK_OPTIONS.forEach(command::remove);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-D" + CHILD + "=true",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(arguments);
    try {
      Process child = new ProcessBuilder(command).inheritIO().start();
      Main.leaveSignalsTo(child);
      return child.onExit().join().exitValue();
    } catch (IOException failure) {
      throw new EmulatorFailure("cannot start a JVM: " + BadInput.reason(failure), failure);
    }
  }

  /** In the new JVM, sees to it that even a kill of the first one ends the search. */
  static void endWithParent() {
    if (Boolean.getBoolean(CHILD)) {
      var unused =
          ProcessHandle.current()
              .parent()
              .orElseThrow()
              .onExit()
              .thenRun(() -> Runtime.getRuntime().halt(Exit.EMULATOR_FAILED));
    }
  }
}
