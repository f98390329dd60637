package lnetlab.core.time;

import java.math.BigDecimal;

/** Virtual time is a {@code long} of nanoseconds since the start of the run. */
public final class Time {
  public static final long MICROSECOND = 1_000;
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000_000_000;

  /** Where virtual time 0 lies on the nodes' clocks: November 2023. */
  public static final long EPOCH_SECONDS = 1_700_000_000;

  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long NEVER = Long.MAX_VALUE;

  private Time() {}

  /** The exact number of seconds, with no trailing zeros. */
  public static BigDecimal seconds(long time) {
    BigDecimal exact = BigDecimal.valueOf(time, 9).stripTrailingZeros();
    return exact.scale() < 0 ? exact.setScale(0) : exact;
  }

  public static long ofSeconds(BigDecimal seconds) {
    return seconds.movePointRight(9).longValue();
  }

  /** An exact spelling that a scenario file accepts, such as {@code 277us}. */
  public static String format(long time) {
    if (time == 0 || time >= SECOND) {
      return seconds(time).toPlainString() + "s";
    }
    if (time < MICROSECOND) {
      return time + "ns";
    }
    boolean millis = time >= MILLISECOND;
    return BigDecimal.valueOf(time, millis ? 6 : 3).stripTrailingZeros().toPlainString()
        + (millis ? "ms" : "us");
  }
}
