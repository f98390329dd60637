package lnetlab.cluster;

import java.util.function.Consumer;
import lnetlab.wire.Control;
import lnetlab.wire.Role;

/** Provides the JVMs of a cluster run. Each finds the conductor and says hello by itself. */
public interface Launcher extends AutoCloseable {
  /** A place in the run for one JVM at a time. */
  record Seat(Role role, int index, String name) {
    boolean isClaimedBy(Control.Hello hello) {
      return role == hello.role() && index == hello.index();
    }

    @Override
    public String toString() {
      return role == Role.FABRIC ? name : "node " + name;
    }
  }

  /** Gets a JVM going for a seat that will soon be started, while the conductor is starting too. */
  default void prepare(Seat seat) {}

  /** Sees to it that a JVM comes for the seat. If it sees that JVM die unasked, it says how. */
  void start(Seat seat, String conductor, Consumer<String> onDeath);

  /** Ends the JVM in the seat. A launcher that cannot reach it runs {@code askToHalt}. */
  void kill(Seat seat, Runnable askToHalt);

  /** Where a person can read more about the seat's JVM. */
  String logOf(Seat seat);

  /** Whether {@link #close} ends the JVMs. If not, they must be told that the run is over. */
  default boolean endsItsJvms() {
    return true;
  }

  @Override
  void close();
}
