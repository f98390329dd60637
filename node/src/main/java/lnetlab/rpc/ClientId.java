package lnetlab.rpc;

/**
 * One mount of the file system, as a UUID names it. A node that reboots comes back as another
 * client.
 */
public record ClientId(int node, int boot) implements Comparable<ClientId> {
  @Override
  public int compareTo(ClientId other) {
    return node != other.node
        ? Integer.compare(node, other.node)
        : Integer.compare(boot, other.boot);
  }
}
