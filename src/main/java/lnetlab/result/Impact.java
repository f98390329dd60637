package lnetlab.result;

import java.math.BigDecimal;

/** What jobs saw of a run, from the best to the worst. */
public enum Impact {
  /** Every operation succeeded within a second. */
  NONE,
  /** Every operation succeeded, and one took a second or more. */
  DELAYED,
  /** An operation failed or never ended, or a client was evicted. */
  FAILED;

  /**
   * That of a run in which so many operations failed or never ended, or clients were evicted. The
   * wait is in seconds.
   */
  public static Impact of(long lost, BigDecimal longestWait) {
    return lost > 0 ? FAILED : longestWait.compareTo(BigDecimal.ONE) >= 0 ? DELAYED : NONE;
  }

  public boolean isWorseThan(Impact other) {
    return compareTo(other) > 0;
  }
}
