package lnetlab.link;

import lnetlab.time.Span;

/** Cuts the links between two sides, or with {@code oneWay} only those from the first. */
public record Partition(int number, Span span, NodeSet first, NodeSet second, boolean oneWay) {
  public boolean separates(int from, int to) {
    return (first.contains(from) && second.contains(to))
        || (!oneWay && second.contains(from) && first.contains(to));
  }
}
