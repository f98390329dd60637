package lnetlab.engine.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.wire.Role;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a JVM ready for one node. A power-off ends that JVM and not this one, so a kubelet sees no
 * restart, and has no reason to back off.
 */
public final class Supervisor {
  /** Exit codes above this one tell of a signal. */
  private static final int SIGNALLED = 128;

  private final List<String> command = new ArrayList<>(LocalLauncher.javaCommand(true));
  private final Consumer<String> log;
  private volatile @Nullable Process child;

  public Supervisor(
      int node, HostPort conductor, Network network, Duration patience, Consumer<String> log) {
    this.log = log;
    command.addAll(
        List.of(
            Child.class.getName(),
            Role.NODE.name(),
            Integer.toString(node),
            patience.toString(),
            Network.conductorAt(conductor)));
    command.addAll(network.toArguments());
  }

  public boolean hasJvm() {
    Process current = child;
    return current != null && current.isAlive();
  }

  /** Returns when the conductor says that the run is over. */
  public void run() {
    int code = runJvm();
    while (code == RoleSettings.EXIT_POWERED_OFF || code > SIGNALLED) {
      code = runJvm();
    }
    if (code != RoleSettings.EXIT_DONE) {
      throw new EmulatorFailure("the node's JVM gave up, for the reason above");
    }
  }

  /** The JVM ends with this one, since its standard input then closes. */
  private int runJvm() {
    Process process;
    try {
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
      child = process;
      log.accept("Started the node's JVM, pid " + process.pid());
      process.inputReader(StandardCharsets.UTF_8).lines().forEach(log);
      int code = process.waitFor();
      log.accept(
          "The node's JVM, pid "
              + process.pid()
              + ", "
              + (code == RoleSettings.EXIT_POWERED_OFF
                  ? "was powered off"
                  : LocalLauncher.howItEnded(code)));
      return code;
    } catch (IOException failure) {
      throw new EmulatorFailure("cannot start a JVM: " + BadInput.reason(failure), failure);
    } catch (InterruptedException interrupted) {
      requireNonNull(child).destroyForcibly();
      Thread.currentThread().interrupt();
      throw new EmulatorFailure("the node was interrupted", interrupted);
    }
  }
}
