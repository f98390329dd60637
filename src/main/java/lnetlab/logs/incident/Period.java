package lnetlab.logs.incident;

import lnetlab.core.time.Time;
import lnetlab.io.Dates;

/** From one time in the logs to another, on one kind of clock. */
public record Period(long first, long last) {
  /** That of lines with no time. */
  static final Period UNKNOWN = new Period(Time.NEVER, 0);

  static Period at(long time) {
    return new Period(time, time);
  }

  Period laterBy(long shift) {
    return isKnown() ? new Period(first + shift, last + shift) : this;
  }

  public boolean isKnown() {
    return first != Time.NEVER;
  }

  boolean isComparableTo(Period other) {
    return isKnown() && other.isKnown() && Dates.kindOf(first) == Dates.kindOf(other.first);
  }

  /** Where the clocks differ in kind, the one that tells more stands. */
  Period with(Period other) {
    if (isComparableTo(other)) {
      return new Period(Math.min(first, other.first), Math.max(last, other.last));
    }
    return !other.isKnown() || (isKnown() && first > other.first) ? this : other;
  }

  /** The time between the two: none if they overlap, or if nothing can be said. */
  long gapTo(Period other) {
    return isComparableTo(other)
        ? Math.max(0, Math.max(first - other.last, other.first - last))
        : 0;
  }

  /** Such as {@code 2024-05-14 11:26:40 to 2024-05-14 11:27:19}. */
  public String describe() {
    if (!isKnown()) {
      return "the lines have no time";
    }
    String start = Dates.toTheSecond(first);
    String end = Dates.toTheSecond(last);
    return start.equals(end) ? start : start + " to " + end;
  }
}
