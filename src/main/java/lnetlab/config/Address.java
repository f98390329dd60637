package lnetlab.config;

import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Brackets;
import lnetlab.io.Names;

/**
 * An address that the user gives a host.
 *
 * @param device the interface that has it, or empty if that is not said
 * @param numbered whether it is a plain number, as on kfi, and not IPv4
 */
public record Address(String device, long value, boolean numbered) {
  /** Reads an address or a range of them, such as {@code ib0=10.0.[1-2].[1-200]}. */
  public static List<Address> parseAll(String text) {
    int start = text.indexOf('=') + 1;
    return Brackets.select(
        text.substring(start),
        Import.MOST_NODES,
        host -> List.of(parse(text.substring(0, start) + host)));
  }

  /** Reads {@code 10.0.1.9}, {@code ib0=10.0.1.9} or {@code 17}. */
  public static Address parse(String text) {
    int equals = text.indexOf('=');
    String host = text.substring(equals + 1).strip().replaceFirst("/\\d\\d?$", "");
    boolean numbered = !host.contains(".");
    try {
      return new Address(
          text.substring(0, Math.max(0, equals)).strip(),
          Nid.parse(host + (numbered ? "@kfi" : "@tcp")).address(),
          numbered);
    } catch (IllegalArgumentException bad) {
      throw new IllegalArgumentException(
          Names.quote(host) + " is not an IPv4 address, nor the number of a kfi interface");
    }
  }

  boolean fits(Net net) {
    return numbered == Nid.isNumbered(net);
  }

  @Override
  public String toString() {
    return new Nid(Net.parse(numbered ? "kfi" : "tcp"), value).host();
  }
}
