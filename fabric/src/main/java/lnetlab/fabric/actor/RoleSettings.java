package lnetlab.fabric.actor;

import java.time.Duration;
import java.util.function.IntConsumer;
import lnetlab.wire.Role;

/**
 * How a fabric member or a node is tied to its conductor.
 *
 * @param conductor the conductor's Akka address
 * @param index the member's or the node's number
 * @param patience how long a conductor that was heard once may then be silent
 * @param exit ends the JVM with an exit code
 */
public record RoleSettings(
    String conductor, Role role, int index, Duration patience, IntConsumer exit) {
  /** A JVM may take this many times the usual patience to start. */
  public static final int START_FACTOR = 10;

  public static final int EXIT_DONE = 0;
  public static final int EXIT_FAILED = 3;
  public static final int EXIT_POWERED_OFF = 9;
}
