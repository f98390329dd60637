package lnetlab.net;

import lnetlab.core.address.Errno;

/**
 * A packet's place in a connection. The fabric tries such a packet only once and tells its sender
 * of a loss, so nothing is sent again after a close.
 *
 * @param channel the end of the connection that it goes to
 * @param lane which of the connection's ordered streams it is in
 */
public record Segment(long channel, int lane, int sequence) {
  /** The status with which the fabric reports a loss that another try may mend. */
  public static final int LOST = Errno.EAGAIN.status();

  /** The same, where one end has no power or no link, and so answers no address lookup either. */
  public static final int UNREACHABLE = Errno.ENETUNREACH.status();

  /** The sequence of the packet that ends a connection, which waits for no other. */
  public static final int RESET = -1;

  /**
   * The lane of a probe, which is sent once, is only acknowledged, and waits for no other packet.
   */
  public static final int PROBES = -1;

  /** The two ends of a connection differ in their lowest bit, which the accepting end has set. */
  public static long otherEnd(long channel) {
    return channel ^ 1;
  }

  public static boolean isAccepting(long channel) {
    return (channel & 1) == 1;
  }
}
