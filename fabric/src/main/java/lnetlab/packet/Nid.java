package lnetlab.packet;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An LNet address on a kfi network, such as {@code 17@kfi}. */
public record Nid(long address, int network) {
  public static final long MAX_ADDRESS = 0xFFFF_FFFFL;

  private static final Pattern FORM =
      Pattern.compile("(\\d{1,10})\\s*@\\s*kfi(\\d{0,5})", Pattern.CASE_INSENSITIVE);

  /** Reads a NID, or throws an {@link IllegalArgumentException} that says what would be right. */
  public static Nid parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a NID; write one like 17@kfi");
    }
    long address = Long.parseLong(parts.group(1));
    int network = parts.group(2).isEmpty() ? 0 : Integer.parseInt(parts.group(2));
    if (address > MAX_ADDRESS || network > 0xFFFF) {
      throw new IllegalArgumentException(
          "'" + text + "' is out of range; an address has 32 bits and a network number 16");
    }
    return new Nid(address, network);
  }

  @Override
  public String toString() {
    return address + "@kfi" + (network == 0 ? "" : network);
  }
}
