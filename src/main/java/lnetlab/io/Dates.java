package lnetlab.io;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import lnetlab.core.time.Time;

/**
 * Spells a log's times for people. A time tells its own kind: no node stays up for thirty years,
 * and Lustre wrote no logs in the two years that stand in for those which syslog leaves out.
 */
public final class Dates {
  /** A leap year, so that every date is in it. A log that runs into January goes on in the next. */
  public static final int UNSTATED_YEAR = 2000;

  private static final long WALL_CLOCK = startOf(UNSTATED_YEAR);
  private static final long WITH_YEAR = startOf(UNSTATED_YEAR + 2);
  private static final DateTimeFormatter FULL = format("uuuu-MM-dd HH:mm:ss");
  private static final DateTimeFormatter YEARLESS = format("MMM d HH:mm:ss");
  private static final Pattern STAMP = Pattern.compile("(?<=at )(\\d{9,10})\\.(\\d{6})");

  /** From the least telling to the most. Only times of one kind can be compared. */
  public enum Kind {
    UPTIME,
    NO_YEAR,
    DATE
  }

  private Dates() {}

  private static long startOf(int year) {
    return LocalDateTime.of(year, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC) * Time.SECOND;
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
  }

  public static Kind kindOf(long time) {
    return time < WALL_CLOCK ? Kind.UPTIME : time < WITH_YEAR ? Kind.NO_YEAR : Kind.DATE;
  }

  /** Such as {@code 2023-11-05 16:06:25}, {@code Nov 5 16:06:25} or {@code 212 s after boot}. */
  public static String toTheSecond(long time) {
    long seconds = time / Time.SECOND;
    return kindOf(time) == Kind.UPTIME
        ? seconds + " s after boot"
        : LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)
            .format(kindOf(time) == Kind.DATE ? FULL : YEARLESS);
  }

  /** To the microsecond. An uptime, or a run's virtual time, stays in seconds. */
  public static String exact(long time) {
    return exact(time, kindOf(time) == Kind.DATE ? FULL : YEARLESS);
  }

  private static String exact(long time, DateTimeFormatter format) {
    String stamp = Units.formatStamp(time);
    return kindOf(time) == Kind.UPTIME
        ? stamp
        : LocalDateTime.ofEpochSecond(time / Time.SECOND, 0, ZoneOffset.UTC).format(format)
            + stamp.substring(stamp.indexOf('.'));
  }

  /** The same with no year, to fit beside a chart. */
  public static String onAxis(long time) {
    return exact(time, YEARLESS);
  }

  /**
   * Turns each {@code at 1699200385.660420} of a finding's message, which JSON keeps, into a date.
   */
  public static String within(String message) {
    return STAMP
        .matcher(message)
        .replaceAll(
            found -> {
              long time = Long.parseLong(found.group(1) + found.group(2)) * Time.MICROSECOND;
              // Syslog often has whole seconds only.
              return time % Time.SECOND == 0 && kindOf(time) != Kind.UPTIME
                  ? toTheSecond(time)
                  : exact(time);
            });
  }
}
