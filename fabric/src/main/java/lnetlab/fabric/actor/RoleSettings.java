package lnetlab.fabric.actor;

import java.time.Duration;
import java.util.function.IntConsumer;
import lnetlab.fabric.wire.Role;

/**
 * What a fabric member or a node is told when its JVM starts.
 *
 * @param conductor the Akka address of the conductor's system
 * @param index the member's or the node's number
 * @param patience how long another JVM may be out of reach
 * @param childOfConductor whether the conductor started this JVM, and so will end it
 * @param exit ends the JVM with an exit code
 */
public record RoleSettings(
    String conductor,
    Role role,
    int index,
    Duration patience,
    boolean childOfConductor,
    IntConsumer exit) {
  /** A JVM may take this many times the usual patience to start. */
  public static final int START_FACTOR = 10;

  public static final int EXIT_DONE = 0;
  public static final int EXIT_FAILED = 3;
  public static final int EXIT_POWERED_OFF = 9;
}
