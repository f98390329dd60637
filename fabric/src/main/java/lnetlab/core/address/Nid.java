package lnetlab.core.address;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An LNet address, such as {@code 17@kfi} or {@code 10.0.1.9@o2ib1}.
 *
 * @param netBits the bits of its {@link Net}
 */
public record Nid(long netBits, long address) implements Comparable<Nid> {
  public static final long MAX_ADDRESS = 0xFFFF_FFFFL;

  private static final Pattern FORM =
      Pattern.compile("(\\d{1,10}|\\d{1,3}(?:\\.\\d{1,3}){3})\\s*@\\s*(\\w{1,11})");

  public Nid(Net net, long address) {
    this(net.bits(), address);
  }

  /** Reads a NID, or throws an {@link IllegalArgumentException} that says what would be right. */
  public static Nid parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    Net net = parts.matches() ? Net.parse(parts.group(2)) : null;
    if (net == null || isNumbered(net) == parts.group(1).contains(".")) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a NID; write one like 17@kfi or 10.0.1.9@o2ib1");
    }
    long[] numbers =
        Stream.of(parts.group(1).split("\\.", -1)).mapToLong(Long::parseLong).toArray();
    if (LongStream.of(numbers)
        .anyMatch(number -> number > (numbers.length == 1 ? MAX_ADDRESS : 255))) {
      throw new IllegalArgumentException(
          "'" + text + "' is out of range; an address has 32 bits and a network number 16");
    }
    return new Nid(net, LongStream.of(numbers).reduce(0, (sum, number) -> sum << 8 | number));
  }

  public static boolean isNumbered(Net net) {
    return Net.NUMBERED_TYPES.contains(net.type());
  }

  public Net net() {
    return new Net(netBits);
  }

  public boolean sharesNetWith(Nid other) {
    return netBits == other.netBits;
  }

  /** The part before the {@code @}. */
  public String host() {
    return isNumbered(net())
        ? Long.toString(address)
        : (address >> 24)
            + "."
            + (address >> 16 & 255)
            + "."
            + (address >> 8 & 255)
            + "."
            + (address & 255);
  }

  @Override
  public int compareTo(Nid other) {
    return netBits != other.netBits
        ? Long.compare(netBits, other.netBits)
        : Long.compare(address, other.address);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Nid nid && address == nid.address && netBits == nid.netBits;
  }

  @Override
  public int hashCode() {
    return (int) (address * 0x9E3779B1L + netBits);
  }

  @Override
  public String toString() {
    return host() + "@" + net();
  }
}
