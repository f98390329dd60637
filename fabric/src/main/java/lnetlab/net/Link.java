package lnetlab.net;

import lnetlab.core.time.Time;

/**
 * The settings of one direction between two nodes.
 *
 * @param jitter the most that is added to the latency
 * @param bandwidth bytes a second, or 0 for no limit
 * @param retryTimeout how long an undeliverable packet is retried
 * @param retryGiven whether the scenario states that, so that it overrides a driver's own figure
 * @param matchTimeout how long a tagged packet that matches nothing is retried
 */
public record Link(
    long latency,
    long jitter,
    long bandwidth,
    long retryTimeout,
    boolean retryGiven,
    long matchTimeout) {
  public static final Link DEFAULT =
      new Link(10 * Time.MICROSECOND, 0, 0, Time.MINUTE, false, 500 * Time.MICROSECOND);

  /** How long this many bytes occupy the link. */
  public long transmission(int bytes) {
    return transmission(bytes, bandwidth);
  }

  public static long transmission(int bytes, long bandwidth) {
    return bandwidth == 0 ? 0 : bytes * Time.SECOND / bandwidth;
  }

  /** The lower of two bandwidths, of which 0 has no limit. */
  public static long lesser(long one, long other) {
    return one == 0 || other == 0 ? one + other : Math.min(one, other);
  }
}
