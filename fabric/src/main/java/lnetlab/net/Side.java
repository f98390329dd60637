package lnetlab.net;

import java.util.List;
import lnetlab.core.address.InterfaceId;

/** Some interfaces: all those of these nodes, and these besides. */
public record Side(NodeSet nodes, List<InterfaceId> interfaces) {
  public static final Side EVERYWHERE = of(NodeSet.ALL);

  public static Side of(NodeSet nodes) {
    return new Side(nodes, List.of());
  }

  public static Side of(InterfaceId one) {
    return of(List.of(one));
  }

  public static Side of(List<InterfaceId> interfaces) {
    return new Side(NodeSet.range(0, 0), interfaces);
  }

  public boolean contains(InterfaceId id) {
    return nodes.contains(id.node()) || interfaces.contains(id);
  }

  /** Whether it has any interface of the node. */
  public boolean touches(int node) {
    return nodes.contains(node) || interfaces.stream().anyMatch(id -> id.node() == node);
  }
}
