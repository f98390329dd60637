package lnetlab.fabric.wire;

import java.util.List;
import lnetlab.net.FabricPlan;

/** Messages about the JVMs themselves. */
public sealed interface JvmControl extends JvmMessage {
  /** Offers a JVM for a role. It is repeated every second, since the role may not be free yet. */
  record Hello(Role role, int index, long pid) implements JvmControl {}

  /** The conductor's answer to a JVM's first hello. */
  record Welcome() implements JvmControl {}

  /** From a member: the JVM at this address has been out of its reach for the patience. */
  record Unreachable(String address) implements JvmControl {}

  /** The sender cannot go on. It is repeated every second. */
  record Failure(String reason) implements JvmControl {}

  /** The receiver ends at once. With {@code powerOff}, another JVM will take its place. */
  record Halt(boolean powerOff) implements JvmControl {}

  /** Gives a fabric member its part. Node n belongs to member n modulo their number. */
  record FabricSetup(List<String> members, int member, int nodes, FabricPlan plan)
      implements JvmControl {
    public FabricSetup {
      members = List.copyOf(members);
    }
  }

  /** The member can reach all the others. */
  record FabricReady() implements JvmControl {}
}
