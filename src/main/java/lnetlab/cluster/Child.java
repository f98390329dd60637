package lnetlab.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import lnetlab.cluster.actor.Roles;
import lnetlab.cluster.actor.Switchboard;
import lnetlab.fabric.actor.Attachment;
import lnetlab.wire.Role;
import org.slf4j.LoggerFactory;

/**
 * The main class of a JVM that another starts: {@code ROLE INDEX CONDUCTOR}. A {@link Supervisor}
 * adds the patience and the {@link Network}.
 */
public final class Child {
  private Child() {}

  public static void main(String[] args) {
    Thread watcher = new Thread(Child::endWithParent, "parent-watcher");
    watcher.setDaemon(true);
    watcher.start();
    try {
      Logging.sendTo(System.err);
      boolean supervised = args.length > 3;
      // In a local run, the pipe from the conductor says when that is gone, so its silence need
      // not.
      Attachment attachment =
          new Attachment(
              args[2],
              Role.valueOf(args[0]),
              Integer.parseInt(args[1]),
              supervised ? Duration.parse(args[3]) : Duration.ofDays(365),
              Runtime.getRuntime()::halt);
      Roles.serve(
          attachment,
          supervised
              ? Network.fromArguments(List.of(args).subList(4, args.length)).settings()
              : Switchboard.loopback());
    } catch (RuntimeException failure) {
      LoggerFactory.getLogger(Child.class).error("Cannot go on", failure);
    } finally {
      Runtime.getRuntime().halt(Attachment.EXIT_FAILED);
    }
  }

  /** The parent holds the other end of standard input, which closes however it dies. */
  private static void endWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // That is the same news as the end of the input.
    }
    Runtime.getRuntime().halt(Attachment.EXIT_FAILED);
  }
}
