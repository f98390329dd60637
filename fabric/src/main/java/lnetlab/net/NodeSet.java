package lnetlab.net;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Some nodes, as pairs of (first, count), since groups are consecutive. */
public record NodeSet(int[] ranges) {
  public static final NodeSet ALL = range(0, Integer.MAX_VALUE);

  public static NodeSet range(int first, int count) {
    return new NodeSet(new int[] {first, count});
  }

  public static NodeSet of(List<Integer> members) {
    IntArrayList ranges = new IntArrayList();
    for (int member : members) {
      int end = ranges.size();
      if (end > 0 && ranges.getInt(end - 2) + ranges.getInt(end - 1) == member) {
        ranges.set(end - 1, ranges.getInt(end - 1) + 1);
      } else {
        ranges.add(member);
        ranges.add(1);
      }
    }
    return new NodeSet(ranges.toIntArray());
  }

  public NodeSet and(NodeSet other) {
    return new NodeSet(
        IntStream.concat(IntStream.of(ranges), IntStream.of(other.ranges)).toArray());
  }

  public boolean contains(int node) {
    for (int i = 0; i < ranges.length; i += 2) {
      if (node >= ranges[i] && node - ranges[i] < ranges[i + 1]) {
        return true;
      }
    }
    return false;
  }

  /** The members among the first {@code nodes} nodes, in the order given, each once. */
  public int[] members(int nodes) {
    return IntStream.range(0, ranges.length / 2)
        .flatMap(
            i -> IntStream.range(ranges[2 * i], Math.min(nodes, ranges[2 * i] + ranges[2 * i + 1])))
        .distinct()
        .toArray();
  }

  boolean isSingle() {
    int size = 0;
    for (int i = 1; i < ranges.length; i += 2) {
      size += Math.min(ranges[i], 2);
    }
    return size == 1;
  }
}
