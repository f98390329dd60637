package lnetlab.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import lnetlab.cluster.actor.Roles;
import lnetlab.cluster.actor.Switchboard;
import lnetlab.fabric.actor.Attachment;
import lnetlab.wire.Role;
import org.slf4j.LoggerFactory;

/** The main class of a JVM that a local run starts: {@code ROLE INDEX CONDUCTOR}. */
public final class Child {
  private Child() {}

  public static void main(String[] args) {
    Thread watcher = new Thread(Child::endWithParent, "parent-watcher");
    watcher.setDaemon(true);
    watcher.start();
    try {
      Logging.sendTo(System.err);
      // The pipe from the parent says when that is gone, so its silence need not.
      Attachment attachment =
          new Attachment(
              args[2],
              Role.valueOf(args[0]),
              Integer.parseInt(args[1]),
              Duration.ofDays(365),
              Runtime.getRuntime()::halt);
      Roles.serve(attachment, Switchboard.loopback());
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
