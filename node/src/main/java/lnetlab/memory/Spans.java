package lnetlab.memory;

import java.util.stream.IntStream;

/** The spans of a node's memory from {@code first} up to, but not with, {@code end}. */
public record Spans(int first, int end) {
  public static final Spans NONE = new Spans(0, 0);

  public static Spans one(int span) {
    return new Spans(span, span + 1);
  }

  public static Spans of(MemoryPlan.Region region) {
    return new Spans(region.firstSpan(), region.firstSpan() + region.spans());
  }

  public IntStream all() {
    return IntStream.range(first, end);
  }

  public boolean holds(int span) {
    return span >= first && span < end;
  }

  boolean covers(Spans other) {
    return first <= other.first && other.end <= end;
  }

  boolean overlaps(Spans other) {
    return first < other.end && other.first < end;
  }
}
