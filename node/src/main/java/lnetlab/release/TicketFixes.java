package lnetlab.release;

import java.util.List;
import java.util.stream.Stream;

/** All the switches of one ticket, as a user may name them. */
public record TicketFixes(List<Fix> parts) implements Fix {
  @Override
  public Origin origin() {
    return parts.get(0).origin();
  }

  @Override
  public String toString() {
    return ticket().orElseThrow();
  }

  /** The same list, with its fixes in place of each ticket. */
  public static List<Fix> speltOut(List<Fix> named) {
    return named.stream()
        .flatMap(
            each -> each instanceof TicketFixes ticket ? ticket.parts.stream() : Stream.of(each))
        .toList();
  }
}
