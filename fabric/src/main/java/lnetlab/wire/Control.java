package lnetlab.wire;

import java.util.List;
import lnetlab.link.FabricPlan;

/** Messages about the JVMs themselves. */
public sealed interface Control extends JvmMessage {
  /** Introduces a JVM, and then, every second, shows that it is alive. It may get lost. */
  record Hello(Role role, int index, long pid) implements Control {}

  /** The sender cannot go on. */
  record Failure(String reason) implements Control {}

  /** The receiver ends at once. With {@code powerOff}, another JVM will take its place. */
  record Halt(boolean powerOff) implements Control {}

  /** Gives a fabric member its part. Node n belongs to member n modulo their number. */
  record FabricSetup(List<String> members, int member, int nodes, FabricPlan plan)
      implements Control {}

  /** The member sees all the others as up. */
  record FabricReady() implements Control {}
}
