package lnetlab.link;

import lnetlab.packet.OpSelector;
import lnetlab.time.Span;

/** Cuts the links between two sides, or with {@code oneWay} only those from the first. */
public record Partition(int number, Span span, NodeSet first, NodeSet second, boolean oneWay)
    implements Selective {
  @Override
  public OpSelector op() {
    return OpSelector.ANY;
  }

  boolean concerns(int node) {
    return first.contains(node) || second.contains(node);
  }

  public boolean separates(int from, int to) {
    return (first.contains(from) && second.contains(to))
        || (!oneWay && second.contains(from) && first.contains(to));
  }
}
