package lnetlab.core.address;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An LNet network, such as {@code o2ib1}. Its type picks the driver.
 *
 * @param bits up to six letters and digits of the type, in base 37, above a number of 16 bits
 */
public record Net(long bits) implements Comparable<Net> {
  /** Lustre prints the addresses of these types as plain numbers, and all others as IPv4. */
  static final List<String> NUMBERED_TYPES = List.of("kfi", "gni", "ptlf", "bxi3f", "lo");

  /** Every type that Lustre has, whether or not its driver is modelled. */
  public static final List<String> TYPES =
      Stream.concat(Stream.of("o2ib", "tcp", "gip", "efa"), NUMBERED_TYPES.stream()).toList();

  private static final String DIGITS = " abcdefghijklmnopqrstuvwxyz0123456789";
  private static final Pattern FORM = Pattern.compile("([a-z](?:[a-z0-9]{0,4}[a-z])?)(\\d{0,5})");

  /** Reads a net, or throws an {@link IllegalArgumentException} that says what would be right. */
  public static Net parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a net; write one like kfi, o2ib1 or tcp2");
    }
    int number = parts.group(2).isEmpty() ? 0 : Integer.parseInt(parts.group(2));
    if (number > 0xFFFF) {
      throw new IllegalArgumentException(
          "'" + text + "' is out of range; a network number has 16 bits");
    }
    long type =
        parts
            .group(1)
            .chars()
            .asLongStream()
            .reduce(0, (sum, letter) -> sum * DIGITS.length() + DIGITS.indexOf((int) letter));
    return new Net(type << 16 | number);
  }

  /** Such as {@code o2ib}. */
  public String type() {
    StringBuilder type = new StringBuilder();
    for (long left = bits >>> 16; left > 0; left /= DIGITS.length()) {
      type.append(DIGITS.charAt((int) (left % DIGITS.length())));
    }
    return type.reverse().toString();
  }

  public int number() {
    return (int) bits & 0xFFFF;
  }

  @Override
  public int compareTo(Net other) {
    return Long.compare(bits, other.bits);
  }

  @Override
  public String toString() {
    return type() + (number() == 0 ? "" : number());
  }
}
