package lnetlab.fabric.actor;

/**
 * The one thing that lnetlab sends through Artery: a piece of an encoded message.
 *
 * @param from the sender's address
 * @param number its place among the sender's frames to this receiver; in a credit, how many have
 *     been received
 */
public record Frame(String from, Kind kind, long number, byte[] bytes) implements Signal {
  /** What a frame is for. */
  public enum Kind {
    /** A message goes on in the next frame. */
    MORE,
    /** A message ends here. */
    LAST,
    /** A whole message that has no number, since its loss does no harm. */
    LOOSE,
    /** The receiver has room for more. */
    CREDIT
  }
}
