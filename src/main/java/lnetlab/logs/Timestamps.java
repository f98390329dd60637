package lnetlab.logs;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;

/** Reads the time from the prefixes of one file's lines. */
public final class Timestamps {
  /** What a time is counted from, and how finely. Only times of one kind can be compared. */
  public enum Clock {
    EPOCH,
    WHOLE_SECONDS,
    UPTIME,
    NONE
  }

  private static final int LONGEST_PREFIX = 512;
  private static final long LAST_SECOND = 4_000_000_000L;
  private static final String MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
  private static final String TIME_OF_DAY = "(\\d\\d):(\\d\\d):(\\d\\d)(?:[.,](\\d{1,9}))?";
  private static final Pattern DK =
      Pattern.compile(":(\\d{1,10})\\.(\\d{1,9}):\\d{1,10}:\\d{1,10}:\\d{1,10}:$");
  private static final Pattern ISO =
      Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)[T ]" + TIME_OF_DAY + "([+-]\\d\\d:?\\d\\d)?");
  private static final Pattern SYSLOG =
      Pattern.compile("([A-Z][a-z]{2}) {1,2}(\\d{1,2}) " + TIME_OF_DAY + "(?: (\\d{4})\\])?");
  private static final Pattern DMESG = Pattern.compile("\\[ {0,10}(\\d{1,10})\\.(\\d{1,9})\\]");
  private static final Pattern UNIX = Pattern.compile("(?<!\\S)(\\d{10})\\.(\\d{6}) ");

  /** The minutes and the differences of {@code dmesg -H}, which give no time that is kept. */
  private static final Pattern HUMAN =
      Pattern.compile("\\[(?:[A-Z][a-z]{2}[ \\d]\\d \\d\\d:\\d\\d| {0,9}\\+\\d{1,9}\\.\\d{6})\\]");

  private static final int LONGEST_START = 64;

  private int lastMonth;
  private int unstatedYear = Dates.UNSTATED_YEAR;
  private long time;
  private Clock clock = Clock.NONE;

  /** As much of a line as a host's name and a time take. A date further on is part of its text. */
  static String startOf(String line) {
    return line.substring(0, Math.min(line.length(), LONGEST_START));
  }

  /** Whether the console or syslog put a time near the start of this line. */
  static boolean beginsWithOne(String line) {
    String start = startOf(line);
    return Stream.of(DMESG, SYSLOG, ISO, UNIX, HUMAN).anyMatch(form -> form.matcher(start).find());
  }

  /** A line with no time that can be read has that of the line before. */
  long read(String wholePrefix) {
    String prefix = wholePrefix.substring(Math.max(0, wholePrefix.length() - LONGEST_PREFIX));
    try {
      if (!readCounted(
              DK.matcher(prefix)
                  .region(
                      Math.max(0, prefix.lastIndexOf(':', prefix.lastIndexOf('.'))),
                      prefix.length()),
              Clock.EPOCH)
          && !readDate(prefix)
          && !readCounted(UNIX.matcher(prefix), Clock.EPOCH)) {
        readCounted(DMESG.matcher(prefix), Clock.UPTIME);
      }
    } catch (DateTimeException impossibleDate) {
      return time;
    }
    return time;
  }

  Clock clock() {
    return clock;
  }

  private boolean readCounted(Matcher found, Clock kind) {
    return found.find() && set(Long.parseLong(found.group(1)), found.group(2), kind);
  }

  private boolean readDate(String prefix) {
    Matcher iso = ISO.matcher(prefix);
    if (iso.find()) {
      ZoneOffset zone = iso.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(iso.group(8));
      return setDate(number(iso, 1), number(iso, 2), iso, 3, zone);
    }
    Matcher syslog = SYSLOG.matcher(prefix);
    if (!syslog.find() || !MONTHS.contains(syslog.group(1))) {
      return false;
    }
    int month = MONTHS.indexOf(syslog.group(1)) / 3 + 1;
    if (lastMonth == 12 && month == 1) {
      unstatedYear = Dates.UNSTATED_YEAR + 1;
    } else if (month == 12) {
      unstatedYear = Dates.UNSTATED_YEAR;
    }
    lastMonth = month;
    int year = syslog.group(7) == null ? unstatedYear : number(syslog, 7);
    return setDate(year, month, syslog, 2, ZoneOffset.UTC);
  }

  /** The groups from {@code day} on are the day, hour, minute, second and fraction. */
  private boolean setDate(int year, int month, Matcher found, int day, ZoneOffset zone) {
    LocalDateTime date =
        LocalDateTime.of(
            year,
            month,
            number(found, day),
            number(found, day + 1),
            number(found, day + 2),
            number(found, day + 3));
    String fraction = found.group(day + 4);
    return fraction == null
        ? set(date.toEpochSecond(zone), "", Clock.WHOLE_SECONDS)
        : set(date.toEpochSecond(zone), fraction, Clock.EPOCH);
  }

  private boolean set(long seconds, String fraction, Clock kind) {
    if (seconds < 0 || seconds > LAST_SECOND) {
      return false;
    }
    time = seconds * Time.SECOND + Long.parseLong((fraction + "000000000").substring(0, 9));
    clock = kind;
    return true;
  }

  private static int number(Matcher found, int group) {
    return Integer.parseInt(found.group(group));
  }
}
