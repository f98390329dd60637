package lnetlab.engine.sweep;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.io.Units;

/** The seeds of a sweep, as ranges in ascending order that do not touch. */
public record Seeds(List<Range> ranges) {
  private static final long MOST = 1_000_000_000;
  private static final Pattern RANGE =
      Pattern.compile("(-?\\d{1,19})(?:\\h*(?:-|\\.\\.)\\h*(-?\\d{1,19}))?");

  /** Both ends are in it. */
  public record Range(long first, long last) {
    long size() {
      return last - first + 1;
    }

    @Override
    public String toString() {
      return first == last ? Long.toString(first) : first + "-" + last;
    }
  }

  public static Seeds between(long first, long last) {
    return parse(first + "-" + last);
  }

  /** Reads {@code 1-200} or {@code 3,7,10-20}, or throws {@link IllegalArgumentException}. */
  public static Seeds parse(String text) {
    List<Range> ranges = new ArrayList<>();
    for (Range range :
        Stream.of(text.split(",", -1))
            .map(Seeds::rangeOf)
            .sorted(Comparator.comparingLong(Range::first))
            .toList()) {
      Range before = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
      if (before != null && range.first() <= before.last()) {
        throw new IllegalArgumentException("seed " + range.first() + " is named twice");
      } else if (before != null && range.first() == before.last() + 1) {
        ranges.set(ranges.size() - 1, new Range(before.first(), range.last()));
      } else {
        ranges.add(range);
      }
    }
    if (ranges.stream().anyMatch(range -> range.size() <= 0 || range.size() > MOST)
        || new Seeds(ranges).size() > MOST) {
      throw new IllegalArgumentException("a sweep takes at most " + Names.count(MOST, "seed"));
    }
    return new Seeds(List.copyOf(ranges));
  }

  private static Range rangeOf(String text) {
    Matcher ends = RANGE.matcher(text.strip());
    if (!ends.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a seed or a range; write seeds like 1-200 or 3,7,10-20");
    }
    long first = Units.whole(ends.group(1), Long.MIN_VALUE, Long.MAX_VALUE);
    long last = ends.group(2) == null ? first : Units.whole(ends.group(2), first, Long.MAX_VALUE);
    return new Range(first, last);
  }

  public long size() {
    return ranges.stream().mapToLong(Range::size).sum();
  }

  long get(long index) {
    long left = index;
    for (Range range : ranges) {
      if (left < range.size()) {
        return range.first() + left;
      }
      left -= range.size();
    }
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public String toString() {
    return ranges.stream().map(Range::toString).collect(Collectors.joining(","));
  }
}
