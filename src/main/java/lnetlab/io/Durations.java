package lnetlab.io;

import java.math.BigDecimal;
import java.math.MathContext;
import lnetlab.core.time.Time;

/** Lengths of time for reading at a glance. */
public final class Durations {
  private Durations() {}

  /** To three digits, or in minutes and seconds once it is that long. */
  public static String rough(long duration) {
    if (duration >= Time.HOUR) {
      return duration / Time.HOUR + "h " + duration % Time.HOUR / Time.MINUTE + "min";
    } else if (duration >= 2 * Time.MINUTE) {
      return duration / Time.MINUTE
          + "min"
          + (duration % Time.MINUTE < Time.SECOND
              ? ""
              : " " + duration % Time.MINUTE / Time.SECOND + "s");
    }
    return Time.format(BigDecimal.valueOf(duration).round(new MathContext(3)).longValue());
  }
}
