package lnetlab.time;

import java.util.Arrays;

/**
 * The times that a scenario names, by number. A fixed time is known from the start, and a trigger's
 * once its event has happened.
 *
 * <p>A trigger resolves to at least one least latency after its event. So it makes no difference
 * whether a part learns of it at once, as on sim, or with the next window, as on the cluster.
 */
public record Moments(long[] times) {
  /** The number of a moment that never comes. */
  public static final int NONE = -1;

  public static final Moments EMPTY = new Moments(new long[0]);

  /** The moment's time, or {@link Time#NEVER} while it is unknown. */
  public long timeOf(int moment) {
    return moment < 0 || moment >= times.length ? Time.NEVER : times[moment];
  }

  public boolean isKnown(int moment) {
    return timeOf(moment) != Time.NEVER;
  }

  public Moments with(int moment, long time) {
    long[] copy = grownTo(moment + 1);
    copy[moment] = time;
    return new Moments(copy);
  }

  /** These moments, with the other's time wherever it knows one. */
  public Moments overlaidWith(Moments other) {
    long[] copy = grownTo(other.times.length);
    for (int moment = 0; moment < other.times.length; moment++) {
      if (other.isKnown(moment)) {
        copy[moment] = other.times[moment];
      }
    }
    return new Moments(copy);
  }

  private long[] grownTo(int length) {
    long[] copy = Arrays.copyOf(times, Math.max(length, times.length));
    Arrays.fill(copy, times.length, copy.length, Time.NEVER);
    return copy;
  }
}
