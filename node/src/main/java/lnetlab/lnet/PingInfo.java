package lnetlab.lnet;

import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Header;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/** What a node says of itself in the reply to a ping, and in a push. Its primary NID is first. */
public record PingInfo(
    int sequence, boolean multiRail, boolean discovery, boolean routing, List<Entry> entries)
    implements Body {
  /** One of its interfaces. */
  public record Entry(Nid nid, boolean up) {}

  static final int PORTAL = 0;
  static final long MATCH_BITS = Long.MIN_VALUE;

  /** The size of a buffer that holds any node's answer. */
  public static final int MOST_BYTES = bytesFor(InterfaceId.MOST_ON_A_NODE);

  /** A header, the loopback interface, and the others. */
  private static int bytesFor(int interfaces) {
    return 16 * (2 + interfaces);
  }

  int bytes() {
    return bytesFor(entries.size());
  }

  static boolean isFor(Header header) {
    return header.portal() == PORTAL && header.matchBits() == MATCH_BITS;
  }

  /** Where a ping or a push goes. */
  public static Destination at(Nid target, @Nullable Nid source) {
    return new Destination(target, source, PORTAL, MATCH_BITS, 0);
  }

  @Nullable Entry find(Nid nid) {
    for (Entry entry : entries) {
      if (entry.nid().equals(nid)) {
        return entry;
      }
    }
    return null;
  }
}
