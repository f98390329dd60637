package lnetlab.core.address;

/**
 * One network interface of one node, as the fabric knows it. A node is a plain number: its position
 * in the scenario.
 *
 * @param bits the interface's position on its node, above the node
 */
public record InterfaceId(int bits) {
  public static final int MOST_ON_A_NODE = 64;

  /** Where a NID leads that no node has. */
  public static final InterfaceId NOWHERE = new InterfaceId(-1);

  public static InterfaceId of(int node, int index) {
    return new InterfaceId(index << 16 | node);
  }

  public int node() {
    return bits & 0xFFFF;
  }

  public int index() {
    return bits >> 16;
  }

  public boolean exists() {
    return bits >= 0;
  }
}
