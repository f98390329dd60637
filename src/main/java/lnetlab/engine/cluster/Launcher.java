package lnetlab.engine.cluster;

import java.util.function.Consumer;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.Role;

/** Provides the JVMs of a cluster run. Each finds the conductor and says hello by itself. */
public interface Launcher extends AutoCloseable {
  /**
   * A fabric member or a node. It has one JVM at a time, and a node gets a new one at each boot.
   */
  record Participant(Role role, int index, String name) {
    boolean isClaimedBy(JvmControl.Hello hello) {
      return role == hello.role() && index == hello.index();
    }

    @Override
    public String toString() {
      return role == Role.FABRIC ? name : "node " + name;
    }
  }

  /**
   * Gets a JVM going for a participant that will soon be started, while the conductor is starting
   * too.
   */
  default void prepare(Participant participant) {}

  /**
   * Sees to it that a JVM comes for the participant. If it sees that JVM die unasked, it says how.
   */
  void start(Participant participant, String conductor, Consumer<String> onDeath);

  /** Ends the participant's JVM. A launcher that cannot reach it runs {@code askToHalt}. */
  void kill(Participant participant, Runnable askToHalt);

  /** Where a person can read more about the participant's JVM. */
  String logOf(Participant participant);

  /** Whether {@link #close} ends the JVMs. If not, they must be told that the run is over. */
  default boolean endsItsJvms() {
    return true;
  }

  @Override
  void close();
}
