package lnetlab.app.workload;

import lnetlab.core.address.OpId;
import lnetlab.lnd.Header;
import lnetlab.lnet.Destination;

/** Splits a transfer that is larger than one LNet message. Each part has match bits of its own. */
public final class Parts {
  /** So a long has a bit for each. */
  private static final int MOST = Long.SIZE;

  public static final int MAX_TRANSFER = MOST * Header.MAX_SIZE;

  /** Above a file client's count of requests, and below its boot. */
  private static final int SHIFT = 30;

  private Parts() {}

  public static int count(int size) {
    return Math.max(1, (size + Header.MAX_SIZE - 1) / Header.MAX_SIZE);
  }

  public static int sizeOf(int part, int size) {
    return Math.min(Header.MAX_SIZE, size - part * Header.MAX_SIZE);
  }

  /** A bit for each part. */
  public static long allOf(int size) {
    return -1L >>> (MOST - count(size));
  }

  public static long matchBitsOf(int part, long first) {
    return first ^ ((long) part << SHIFT);
  }

  public static Destination destinationOf(int part, Destination first) {
    return new Destination(
        first.peer(),
        first.source(),
        first.portal(),
        matchBitsOf(part, first.matchBits()),
        first.localEndpoint());
  }

  /** Which part of its operation a message with these match bits is. */
  public static int in(long matchBits, OpId op) {
    long range = matchBits & ~MatchBits.WITHIN_RANGE;
    long own =
        range == MatchBits.POSTED
            ? matchBits ^ op.bits()
            : range == MatchBits.FILE_IO ? matchBits : 0;
    return (int) (own >>> SHIFT) & (MOST - 1);
  }
}
