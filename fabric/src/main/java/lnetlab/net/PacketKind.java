package lnetlab.net;

/**
 * A kind of packet. Each driver has an enum of its own, whose {@code toString} is the name that
 * scenarios use. Drivers may share a name, and a fault then selects the packets of both.
 */
public interface PacketKind {
  /** What a packet is for, which is all that the fabric, the NIC and the reports know of it. */
  enum Purpose {
    /** Asks for a handshake or a connection. */
    GREETING,
    /** Answers that. */
    GREETING_ANSWER,
    /** Carries an LNet message, or asks for its bulk transfer. */
    REQUEST,
    /** Anything else that goes to the receiver's host. */
    CONTROL,
    /** Puts data into a tagged receive. */
    WRITE,
    /** Fetches the data of a tagged receive. */
    READ,
    /** Uses up a tagged receive with a status and no data. */
    STATUS
  }

  Purpose purpose();

  int ordinal();

  /** Whether it is a response, which needs a tagged receive to land in. */
  default boolean isTagged() {
    return purpose().compareTo(Purpose.WRITE) >= 0;
  }

  default boolean isRead() {
    return purpose() == Purpose.READ;
  }
}
