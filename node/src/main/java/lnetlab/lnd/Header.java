package lnetlab.lnd;

/**
 * An LNet message's header.
 *
 * @param size the bytes carried, or for a GET the bytes wanted
 * @param cookie pairs an ACK or a REPLY with its request; 0 where none is wanted
 */
public record Header(Type type, int portal, long matchBits, int size, long cookie) {
  public static final int MAX_SIZE = 1 << 20;

  /** The four kinds of LNet message. */
  public enum Type {
    PUT,
    GET,
    ACK,
    REPLY
  }
}
