package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.lnd.Drivers;

/**
 * Numbers, nets and NIDs as Lustre spells them. Bad ones throw {@link IllegalArgumentException}.
 */
final class Values {

  static final String IPV6 = "IPv6 is not modelled";

  private Values() {}

  /** A 32-bit number as C spells it. Exports print -1 with or without a sign. */
  static int number(String name, String text) {
    try {
      // Java would take # for a hex prefix.
      long value = Long.decode(text.strip().replace('#', '?'));
      return value == 0xFFFF_FFFFL ? -1 : Math.toIntExact(value);
    } catch (NumberFormatException | ArithmeticException bad) {
      throw new IllegalArgumentException(
          name + " is " + Names.quote(text) + "; it takes a whole number of 32 bits");
    }
  }

  static int within(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be from " + least + " to " + most);
    }
    return value;
  }

  static Net net(String text) {
    if (text.strip().matches("\\w{1,11}")) {
      Net net = Net.parse(text);
      if (hasOwnDriver(net) || Net.TYPES.contains(net.type())) {
        return net;
      }
    }
    throw new IllegalArgumentException(
        Names.quote(text) + " is not a net; write one like tcp, o2ib1 or kfi");
  }

  /** Any other net runs on the generic driver. */
  static boolean hasOwnDriver(Net net) {
    return Drivers.all().stream().anyMatch(driver -> driver.netType().equals(net.type()));
  }

  static boolean isLoopback(Net net) {
    return net.type().equals("lo");
  }

  /**
   * It is empty for a real NID that the model cannot have. As in Lustre, the net may be left out.
   */
  static Optional<Nid> nid(String text) {
    int at = text.indexOf('@');
    Net net = net(at < 0 ? "tcp" : text.substring(at + 1));
    String host = (at < 0 ? text : text.substring(0, at)).strip();
    if (isLoopback(net) || isIpv6(host)) {
      return Optional.empty();
    }
    if (!host.matches("[\\d.]{1,15}|0[xX]\\p{XDigit}{1,8}")) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not a NID; write one like 10.0.1.9@o2ib1 or 17@kfi, with no host name");
    }
    boolean hex = host.matches("0[xX].*");
    return Optional.of(Nid.parse((hex ? Long.decode(host).toString() : host) + "@" + net));
  }

  static boolean isIpv6(String text) {
    return text.indexOf(':') != text.lastIndexOf(':');
  }

  /** Why {@link #nid} gave nothing. */
  static String whyNoNid(String text) {
    return isIpv6(text) ? IPV6 : "it is the loopback";
  }

  /** Splits at the separators that are in no brackets, and leaves out empty parts. */
  static List<String> split(String text, String separators) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
      if (depth <= 0 && separators.indexOf(letter) >= 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts.stream().map(String::strip).filter(part -> !part.isEmpty()).toList();
  }
}
