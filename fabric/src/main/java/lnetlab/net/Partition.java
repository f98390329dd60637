package lnetlab.net;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;

/**
 * Cuts the links between two sides, or with {@code oneWay} only those from the first. A link that
 * is down is a partition between its interface and all others.
 */
public record Partition(int number, Span span, Side first, Side second, boolean oneWay)
    implements Selective {
  @Override
  public OpSelector op() {
    return OpSelector.ANY;
  }

  boolean concerns(int node) {
    return first.touches(node) || second.touches(node);
  }

  public boolean separates(InterfaceId from, InterfaceId to) {
    return (first.contains(from) && second.contains(to))
        || (!oneWay && second.contains(from) && first.contains(to));
  }
}
