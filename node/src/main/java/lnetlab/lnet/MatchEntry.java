package lnetlab.lnet;

import lnetlab.kernel.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A posted buffer, and the messages that may use it.
 *
 * @param portal its portal, or {@link #ANY_PORTAL}
 * @param ignoreBits the match bits that need not agree
 * @param uses how many more messages may match, or 0 for no limit
 * @param buffer the buffer, or null if a {@link BufferSource} makes one for each message
 */
public record MatchEntry(
    int portal, long matchBits, long ignoreBits, int size, int uses, @Nullable Buffer buffer) {
  public static final int ANY_PORTAL = -1;

  public static MatchEntry once(int portal, long matchBits, Buffer buffer) {
    return new MatchEntry(portal, matchBits, 0, buffer.size(), 1, buffer);
  }

  public static MatchEntry standing(int portal, long matchBits, long ignoreBits) {
    return new MatchEntry(portal, matchBits, ignoreBits, Header.MAX_SIZE, 0, null);
  }

  boolean matches(Header header) {
    return (portal == ANY_PORTAL || portal == header.portal())
        && ((matchBits ^ header.matchBits()) & ~ignoreBits) == 0
        && header.size() <= size;
  }

  MatchEntry afterOneUse() {
    return new MatchEntry(portal, matchBits, ignoreBits, size, uses - 1, buffer);
  }
}
