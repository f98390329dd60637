package lnetlab.lnet;

import lnetlab.kernel.Health;

/** A node's counters, as {@code lnetctl stats show} prints them. */
public record Statistics(long[] counts) {
  /** Failures by health status are counted apart from these. */
  public enum Counter {
    MSGS_MAX,
    SEND_COUNT,
    RECV_COUNT,
    ROUTE_COUNT,
    DROP_COUNT,
    SEND_LENGTH,
    RECV_LENGTH,
    ROUTE_LENGTH,
    DROP_LENGTH,
    RESEND_COUNT,
    RESPONSE_TIMEOUT_COUNT,
    SUCCESSFUL_RESENDS,
    FAILED_RESENDS
  }

  private static final int FIRST_HEALTH = Counter.values().length;

  static long[] empty() {
    return new long[FIRST_HEALTH + Health.values().length];
  }

  void count(Counter counter) {
    counts[counter.ordinal()]++;
  }

  void count(Counter messages, Counter bytes, int length) {
    count(messages);
    counts[bytes.ordinal()] += length;
  }

  void count(Health health) {
    counts[FIRST_HEALTH + health.ordinal()]++;
  }

  void raise(Counter counter, long value) {
    counts[counter.ordinal()] = Math.max(of(counter), value);
  }

  public long of(Counter counter) {
    return counts[counter.ordinal()];
  }

  public long of(Health health) {
    return counts[FIRST_HEALTH + health.ordinal()];
  }
}
