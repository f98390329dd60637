package lnetlab.core.time;

/**
 * When a fault is active.
 *
 * @param at the named time at which it begins
 * @param until the named time at which it ends
 * @param every the period with which that repeats, or 0
 * @param stop the named time from which it is over for good
 */
public record Span(int at, int until, long every, int stop) {
  public static final Span NEVER = new Span(NamedTimes.NONE, NamedTimes.NONE, 0, NamedTimes.NONE);

  public boolean activeAt(long time, NamedTimes namedTimes) {
    long start = namedTimes.timeOf(at);
    if (time < start || time >= namedTimes.timeOf(stop)) {
      return false;
    }
    long end = namedTimes.timeOf(until);
    return time < end || (every > 0 && (time - start) % every < end - start);
  }

  /** The first time after the given one at which {@link #activeAt} may change. */
  public long nextChange(long time, NamedTimes namedTimes) {
    long start = namedTimes.timeOf(at);
    long end = namedTimes.timeOf(until);
    long last = namedTimes.timeOf(stop);
    if (time >= last) {
      return Time.NEVER;
    }
    if (time < start) {
      return start;
    }
    if (time < end) {
      return Math.min(end, last);
    }
    if (every == 0 || end <= start || end - start >= every) {
      return last;
    }
    long round = time - (time - start) % every;
    long roundEnd = round + end - start;
    return Math.min(time < roundEnd ? roundEnd : round + every, last);
  }
}
