package lnetlab.core.time;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/**
 * Follows many spans as time goes forward. The cost is that of the spans that begin or end, however
 * many others there are.
 */
public final class Timetable {
  /** A time at which the span with this index may begin or end. */
  private record Edge(long time, int span) implements Comparable<Edge> {
    @Override
    public int compareTo(Edge other) {
      return time != other.time ? Long.compare(time, other.time) : span - other.span;
    }
  }

  private final List<Span> spans;
  private final TreeSet<Edge> edges = new TreeSet<>();
  private final long[] nextEdges;

  /** By a named time that was unknown at first, the span that names it. */
  private final Int2IntOpenHashMap awaiting = new Int2IntOpenHashMap();

  private NamedTimes namedTimes;
  private long now;

  /** Starts after the given time. */
  public Timetable(List<Span> spans, NamedTimes namedTimes, long now) {
    this.spans = spans;
    this.namedTimes = namedTimes;
    this.now = now;
    nextEdges = new long[spans.size()];
    for (int index = 0; index < spans.size(); index++) {
      Span span = spans.get(index);
      for (int slot : new int[] {span.at(), span.until(), span.stop()}) {
        if (!namedTimes.isKnown(slot)) {
          awaiting.put(slot, index);
        }
      }
      plan(index);
    }
  }

  public long now() {
    return now;
  }

  /** Takes in the named times that have become known. None of them may lie in the past. */
  @SuppressWarnings("ReferenceEquality") // The very same named times have no news.
  public void learn(NamedTimes latest) {
    NamedTimes earlier = namedTimes;
    namedTimes = latest;
    if (latest != earlier) {
      latest.forEachNewSince(
          earlier,
          slot -> {
            if (awaiting.containsKey(slot)) {
              plan(awaiting.get(slot));
            }
          });
    }
  }

  public long nextEdge() {
    return edges.isEmpty() ? Time.NEVER : edges.first().time();
  }

  /** Whether any span with an edge still to come passes the test. The soonest are asked first. */
  public boolean anyPending(IntPredicate test) {
    return edges.stream().mapToInt(Edge::span).anyMatch(test);
  }

  /**
   * Moves on, and gives the spans that may have begun or ended on the way, by edge and then index.
   */
  public IntList advanceTo(long time) {
    now = time;
    if (nextEdge() > time) {
      return IntList.of();
    }
    IntList changed = new IntArrayList();
    while (nextEdge() <= time) {
      int span = edges.first().span();
      changed.add(span);
      plan(span);
    }
    return changed;
  }

  private void plan(int span) {
    edges.remove(new Edge(nextEdges[span], span));
    nextEdges[span] = spans.get(span).nextChange(now, namedTimes);
    if (nextEdges[span] != Time.NEVER) {
      edges.add(new Edge(nextEdges[span], span));
    }
  }
}
