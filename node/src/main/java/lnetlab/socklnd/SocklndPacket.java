package lnetlab.socklnd;

import lnetlab.lnd.Envelope;
import lnetlab.net.Body;
import lnetlab.net.PacketKind;

/** What socklnd writes to a connection. A whole message is one packet, whatever its size. */
public enum SocklndPacket implements PacketKind {
  HELLO_REQUEST("hello-request", Purpose.GREETING),
  HELLO_RESPONSE("hello-response", Purpose.GREETING_ANSWER),
  IMMEDIATE("immediate", Purpose.REQUEST),
  ZC_ACK("zc-ack", Purpose.CONTROL),
  NOOP("noop", Purpose.CONTROL),
  DISCONNECT("disconnect", Purpose.CONTROL);

  /** The body of either hello. */
  public record Hello(long incarnation) implements Body {}

  /** The body of a message, with the sender's number for it if it wants a ZC_ACK. */
  public record Message(Envelope envelope, boolean zeroCopy, int cookie) implements Body {}

  /** The body of a ZC_ACK. */
  public record Taken(int cookie) implements Body {}

  private final String id;
  private final Purpose purpose;

  SocklndPacket(String id, Purpose purpose) {
    this.id = id;
    this.purpose = purpose;
  }

  @Override
  public Purpose purpose() {
    return purpose;
  }

  @Override
  public String toString() {
    return id;
  }
}
