package lnetlab.engine.live;

import java.math.BigDecimal;
import lnetlab.io.Names;

/**
 * Ties virtual time to the wall clock.
 *
 * @param wall a reading of {@link System#nanoTime}
 * @param virtual the virtual time at that reading
 * @param speed virtual seconds in a second of the wall clock; 0 stands still
 */
public record Pace(long wall, long virtual, double speed) {
  private static final double MOST_SPEED = 1_000_000;

  public static double parseSpeed(String text) {
    if (!text.matches("\\d+(\\.\\d+)?") || Double.parseDouble(text) > MOST_SPEED) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a speed; use a number from 0, which pauses, to 1000000");
    }
    return Double.parseDouble(text);
  }

  public static String format(double speed) {
    return BigDecimal.valueOf(speed).stripTrailingZeros().toPlainString();
  }

  /** The virtual time that is due at a reading of the wall clock. */
  long dueAt(long reading) {
    return virtual + (long) ((reading - wall) * speed);
  }

  /** By how many nanoseconds of the wall clock a virtual time is overdue. Below 0, it is early. */
  long lagOf(long time, long reading) {
    return speed == 0 ? 0 : (long) (reading - wall - (time - virtual) / speed);
  }
}
