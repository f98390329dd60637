package lnetlab.io;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;

/**
 * Reads numbers, durations, sizes and rates. Each method throws an {@link IllegalArgumentException}
 * that says what would be right.
 */
public final class Units {
  /** Far enough below 2^63 ns that sums of a few times cannot overflow. */
  public static final long MAX_DURATION = 10 * 365 * 24 * Time.HOUR;

  private static final Pattern QUANTITY =
      Pattern.compile(
          "([-+]?(?:\\d[\\d_]{0,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][-+]?\\d{1,2})?)\\h*(\\S{0,12})");
  private static final Pattern WHOLE =
      Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}{1,30})|(\\d[\\d_]{0,30}))");
  private static final Pattern BYTES = Pattern.compile("(?:([kmgt])(i?))?(b|bytes?)?");
  private static final Pattern BITS = Pattern.compile("([kKMGT]?)(?:bps|b/s|bit/s)");

  private Units() {}

  public static long duration(String text) {
    Matcher parts = quantity(text, "a duration; write one like 10us, 1.5ms, 125s, 2m or 1h");
    BigDecimal nanos = amount(parts).multiply(BigDecimal.valueOf(timeUnit(parts.group(2), text)));
    return exact(nanos, text, MAX_DURATION, "10 years", "nanoseconds");
  }

  private static long timeUnit(String unit, String text) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "ns" -> 1;
      case "us", "µs", "μs" -> Time.MICROSECOND;
      case "ms" -> Time.MILLISECOND;
      case "", "s", "sec" -> Time.SECOND;
      case "m", "min" -> Time.MINUTE;
      case "h" -> Time.HOUR;
      case "d" -> 24 * Time.HOUR;
      default ->
          throw new IllegalArgumentException(
              Names.quote(text) + " has no known unit of time; use ns, us, ms, s, m, h or d");
    };
  }

  /**
   * {@code 1M} and {@code 1MiB} are 2^20 bytes, as Lustre's tools have it, and {@code 1MB} 10^6.
   */
  public static long size(String text) {
    Matcher parts = quantity(text, "a size; write one like 256B, 4KiB or 1MiB");
    return exact(
        amount(parts).multiply(byteUnit(parts.group(2), text)), text, 1L << 50, "1024TiB", "bytes");
  }

  private static BigDecimal byteUnit(String unit, String text) {
    Matcher parts = BYTES.matcher(unit.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " has no known unit of size; use B, KiB, MiB or GiB");
    }
    if (parts.group(1) == null) {
      return BigDecimal.ONE;
    }
    boolean decimal = parts.group(2).isEmpty() && parts.group(3) != null;
    return BigDecimal.valueOf(decimal ? 1000 : 1024).pow("kmgt".indexOf(parts.group(1)) + 1);
  }

  /** Bytes a second, from {@code 25GB/s} or {@code 200Gbps}. */
  public static long bandwidth(String text) {
    Matcher parts = quantity(text, "a bandwidth; write one like 25GB/s or 200Gbps");
    Matcher bits = BITS.matcher(parts.group(2));
    BigDecimal unit =
        bits.matches()
            ? byteUnit(bits.group(1) + "B", text).divide(BigDecimal.valueOf(Byte.SIZE))
            : byteUnit(parts.group(2).replaceFirst("/s$", ""), text);
    long rate =
        exact(
            amount(parts).multiply(unit).setScale(0, RoundingMode.FLOOR),
            text,
            1L << 50,
            "1024TiB/s",
            "bytes");
    if (rate < 1000) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is below the least bandwidth, 1kB/s; leave the key out for no limit");
    }
    return rate;
  }

  /** Events a second, from {@code 6/h}, {@code 1/720h} or a bare number. */
  public static double rate(String text) {
    String[] sides = text.strip().split("\\h*/\\h*", 2);
    if (!QUANTITY.matcher(sides[0]).matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a rate; write one like 6/h, 0.5/s or 1/720h");
    }
    Matcher events = quantity(sides[0], "a rate");
    long period =
        sides.length == 1
            ? timeUnit(events.group(2), text)
            : QUANTITY.matcher(sides[1]).matches() ? duration(sides[1]) : timeUnit(sides[1], text);
    if (period == 0 || (sides.length == 2 && !events.group(2).isEmpty())) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a number of events in a time, such as 6/h or 1/720h");
    }
    double rate = amount(events).doubleValue() * Time.SECOND / period;
    if (rate <= 0) {
      throw new IllegalArgumentException(Names.quote(text) + " must be above zero");
    }
    return rate;
  }

  public static double probability(String text) {
    Matcher parts = quantity(text, "a probability; write one like 0.01 or 1%");
    double value = amount(parts).movePointLeft(parts.group(2).equals("%") ? 2 : 0).doubleValue();
    if (!parts.group(2).matches("%?") || value < 0 || value > 1) {
      throw new IllegalArgumentException(Names.quote(text) + " is not a probability from 0 to 1");
    }
    return value;
  }

  public static long whole(String text, long least, long most) {
    BigInteger value = whole(text);
    if (value.compareTo(BigInteger.valueOf(least)) < 0
        || value.compareTo(BigInteger.valueOf(most)) > 0) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is out of range; use " + least + " to " + most);
    }
    return value.longValue();
  }

  /** Any 64 bits, signed or not. */
  public static long bits(String text) {
    BigInteger value = whole(text);
    if (value.bitLength() > (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
      throw new IllegalArgumentException(Names.quote(text) + " does not fit in 64 bits");
    }
    return value.longValue();
  }

  private static BigInteger whole(String text) {
    Matcher parts = WHOLE.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(Names.quote(text) + " is not a whole number");
    }
    BigInteger value =
        parts.group(2) != null
            ? new BigInteger(parts.group(2), 16)
            : new BigInteger(parts.group(3).replace("_", ""));
    return parts.group(1).equals("-") ? value.negate() : value;
  }

  /** A status from an errno's name, or from its number with either sign. */
  public static int status(String text) {
    String bare = text.strip().replaceFirst("^-", "");
    if (bare.matches("\\d.*")) {
      return (int) -whole(bare, 0, 4095);
    }
    List<String> names = Stream.of(Errno.values()).map(Errno::name).toList();
    int index = names.indexOf(bare.toUpperCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "unknown errno "
              + Names.quote(text)
              + "; write a name like ETIMEDOUT, or a number like -110");
    }
    return Errno.values()[index].status();
  }

  public static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default ->
          throw new IllegalArgumentException(Names.quote(text) + " is neither true nor false");
    };
  }

  /** A length of time to seven digits, such as {@code 125.0003s}. */
  public static String formatTime(long time) {
    return Time.format(BigDecimal.valueOf(time).round(new MathContext(7)).longValue());
  }

  public static String formatTime(BigDecimal seconds) {
    return formatTime(Time.ofSeconds(seconds));
  }

  /** Seconds with six decimals, as logs print them, so that a time can be searched for. */
  public static String formatStamp(long time) {
    return BigDecimal.valueOf(time / Time.MICROSECOND, 6).toPlainString();
  }

  public static String formatSize(long bytes) {
    if (bytes > 0 && bytes % (1 << 30) == 0) {
      return (bytes >> 30) + "GiB";
    } else if (bytes > 0 && bytes % 1024 == 0) {
      return bytes % (1 << 20) == 0 ? (bytes >> 20) + "MiB" : (bytes >> 10) + "KiB";
    }
    return bytes + "B";
  }

  public static String formatBandwidth(long bytes) {
    if (bytes % 1_000_000_000 != 0 && bytes % 125_000_000 == 0) {
      return bytes / 125_000_000 + "Gbps";
    }
    return bytes % 1_000_000_000 == 0
        ? bytes / 1_000_000_000 + "GB/s"
        : bytes % 1_000_000 == 0 ? bytes / 1_000_000 + "MB/s" : bytes + "B/s";
  }

  private static Matcher quantity(String text, String wanted) {
    Matcher parts = QUANTITY.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(Names.quote(text) + " is not " + wanted);
    }
    return parts;
  }

  private static BigDecimal amount(Matcher parts) {
    return new BigDecimal(parts.group(1).replace("_", ""));
  }

  private static long exact(
      BigDecimal value, String text, long most, String mostInWords, String unit) {
    if (value.signum() < 0) {
      throw new IllegalArgumentException(Names.quote(text) + " is negative; use zero or more");
    }
    if (value.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is too large; the limit is " + mostInWords);
    }
    if (value.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(Names.quote(text) + " is not a whole number of " + unit);
    }
    return value.longValue();
  }
}
