package lnetlab.core.address;

import java.util.Arrays;
import java.util.List;
import lnetlab.core.state.Constant;

/**
 * Which interface has which NID. It stands for the fabric's own address resolution.
 *
 * @param byNode the NIDs of each node, the primary first
 * @param table an open hash table of interfaces, by their NIDs
 */
public record Directory(List<List<Nid>> byNode, List<InterfaceId> table) implements Constant {
  public static Directory of(List<List<Nid>> byNode) {
    InterfaceId[] table =
        new InterfaceId[4 * Integer.highestOneBit(1 + byNode.stream().mapToInt(List::size).sum())];
    Arrays.fill(table, InterfaceId.NOWHERE);
    for (int node = 0; node < byNode.size(); node++) {
      for (int index = 0; index < byNode.get(node).size(); index++) {
        int slot = byNode.get(node).get(index).hashCode() & (table.length - 1);
        while (table[slot].exists()) {
          slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = InterfaceId.of(node, index);
      }
    }
    return new Directory(List.copyOf(byNode), List.of(table));
  }

  /** The interface with this NID, or {@link InterfaceId#NOWHERE}. */
  public InterfaceId find(Nid nid) {
    for (int slot = nid.hashCode(); ; slot++) {
      InterfaceId found = table.get(slot & (table.size() - 1));
      if (!found.exists() || nidOf(found).equals(nid)) {
        return found;
      }
    }
  }

  /** The interface with this NID, or else one that has its address on another net of that type. */
  public InterfaceId findAddress(Nid nid) {
    InterfaceId exact = find(nid);
    return exact.exists()
        ? exact
        : byNode.stream()
            .flatMap(List::stream)
            .filter(
                other ->
                    other.address() == nid.address() && other.net().type().equals(nid.net().type()))
            .findFirst()
            .map(this::find)
            .orElse(exact);
  }

  public Nid nidOf(InterfaceId id) {
    return byNode.get(id.node()).get(id.index());
  }

  public Nid primaryOf(int node) {
    return byNode.get(node).get(0);
  }
}
