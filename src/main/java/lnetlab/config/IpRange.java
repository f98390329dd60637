package lnetlab.config;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.app.lnetctl.NidExpression;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;

/** The IPv4 addresses that a rule of {@code ip2nets} names, such as {@code 10.61.[8-11].*}. */
record IpRange(NidExpression expression) {
  private static final int MOST_TRIED = 100_000;

  static IpRange parse(String text) {
    try {
      String ranges = text.matches("[\\d.]{7,15}/\\d\\d?") ? rangesOfSubnet(text) : text;
      if (ranges.contains(".") && !ranges.contains("@")) {
        return new IpRange(NidExpression.parse(ranges + "@tcp"));
      }
    } catch (IllegalArgumentException bad) {
      // Its message is about NIDs.
    }
    throw new IllegalArgumentException(
        Names.quote(text) + " is not a range of IP addresses; write one like 10.0.[1-4].*");
  }

  private static String rangesOfSubnet(String text) {
    int slash = text.indexOf('/');
    int bits = Values.within("prefix", Integer.parseInt(text.substring(slash + 1)), 0, 32);
    long free = (1L << (32 - bits)) - 1;
    long first = Nid.parse(text.substring(0, slash) + "@tcp").address() & ~free;
    return IntStream.of(24, 16, 8, 0)
        .mapToObj(
            shift -> "[" + (first >> shift & 255) + "-" + ((first | free) >> shift & 255) + "]")
        .collect(Collectors.joining("."));
  }

  boolean holds(long address) {
    return expression.matches(new Nid(expression.net(), address));
  }

  /** The first address in it that is free. One that could be a host's comes before the others. */
  OptionalLong first(LongPredicate isFree) {
    List<int[]> octets = expression.fields().stream().map(IpRange::octets).toList();
    OptionalLong found = OptionalLong.empty();
    for (int tried = 0; tried < MOST_TRIED; tried++) {
      long address = 0;
      int left = tried;
      for (int field = 3; field >= 0; field--) {
        int[] choices = octets.get(field);
        address |= (long) choices[left % choices.length] << (24 - 8 * field);
        left /= choices.length;
      }
      if (left > 0) {
        break;
      }
      if (isFree.test(address) && (address & 255) % 255 != 0) {
        return OptionalLong.of(address);
      }
      found = found.isEmpty() && isFree.test(address) ? OptionalLong.of(address) : found;
    }
    return found;
  }

  private static int[] octets(List<NidExpression.Range> ranges) {
    return IntStream.range(0, 256)
        .filter(octet -> ranges.stream().anyMatch(range -> range.holds(octet)))
        .toArray();
  }
}
