package lnetlab.engine.cluster;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.engine.cluster.actor.Roles;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.actor.Systems;
import lnetlab.fabric.wire.Role;
import org.slf4j.LoggerFactory;

/**
 * The main class of a JVM that another starts: {@code ROLE INDEX PATIENCE}, with the conductor's
 * address and the {@link RunSecret} on standard input. A {@link Supervisor} gives the address as an
 * argument instead, and adds the {@link Network}.
 */
public final class Child {
  private Child() {}

  public static void main(String[] args) {
    try {
      Logging.sendTo(System.err);
      boolean supervised = args.length > 3;
      Systems.preload();
      // A local conductor is still starting too, and sends its address when it has one.
      BufferedReader parent =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      String conductor = supervised ? args[3] : nextLine(parent);
      Config settings =
          supervised
              ? Network.fromArguments(List.of(args).subList(4, args.length)).settings()
              : new RunSecret(nextLine(parent)).onLoopback();
      Thread watcher = new Thread(Child::endWithParent, "parent-watcher");
      watcher.setDaemon(true);
      watcher.start();
      Roles.serve(
          new RoleSettings(
              conductor,
              Role.valueOf(args[0]),
              Integer.parseInt(args[1]),
              Duration.parse(args[2]),
              !supervised,
              Runtime.getRuntime()::halt),
          settings);
    } catch (IOException | RuntimeException failure) {
      LoggerFactory.getLogger(Child.class).error("Cannot go on", failure);
    } finally {
      Runtime.getRuntime().halt(RoleSettings.EXIT_FAILED);
    }
  }

  private static String nextLine(BufferedReader parent) throws IOException {
    return requireNonNull(parent.readLine(), "the conductor is gone");
  }

  /** The parent holds the other end of standard input, which closes however it dies. */
  private static void endWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // That is the same news as the end of the input.
    }
    Runtime.getRuntime().halt(RoleSettings.EXIT_FAILED);
  }
}
