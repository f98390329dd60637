package lnetlab.lnet;

import lnetlab.core.address.Nid;
import lnetlab.kernel.Buffer;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/**
 * A posted buffer, and the messages that may use it.
 *
 * @param portal its portal, or {@link #ANY_PORTAL}
 * @param ignoreBits the match bits that need not agree
 * @param uses how many more messages may match, or 0 for no limit
 * @param buffer the buffer, or null if a {@link BufferSource} makes one for each message
 * @param sender the one NID whose messages may match, or null for any
 */
public record MatchEntry(
    int portal,
    long matchBits,
    long ignoreBits,
    int size,
    int uses,
    @Nullable Buffer buffer,
    @Nullable Nid sender) {
  public static final int ANY_PORTAL = -1;

  public static MatchEntry once(int portal, long matchBits, Buffer buffer) {
    return new MatchEntry(portal, matchBits, 0, buffer.size(), 1, buffer, null);
  }

  public static MatchEntry standing(int portal, long matchBits, long ignoreBits) {
    return new MatchEntry(portal, matchBits, ignoreBits, Header.MAX_SIZE, 0, null, null);
  }

  boolean matches(Header header) {
    return (portal == ANY_PORTAL || portal == header.portal())
        && ((matchBits ^ header.matchBits()) & ~ignoreBits) == 0
        && header.size() <= size;
  }

  MatchEntry afterOneUse() {
    return new MatchEntry(portal, matchBits, ignoreBits, size, uses - 1, buffer, sender);
  }
}
