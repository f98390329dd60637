package lnetlab.o2iblnd;

import lnetlab.lnd.Envelope;
import lnetlab.net.Body;
import lnetlab.net.PacketKind;
import org.jspecify.annotations.Nullable;

/** What o2iblnd and its connection manager send. */
public enum O2iblndPacket implements PacketKind {
  HELLO_REQUEST("hello-request", Purpose.GREETING),
  HELLO_RESPONSE("hello-response", Purpose.GREETING_ANSWER),
  IMMEDIATE("immediate", Purpose.REQUEST),
  GET_REQUEST("get-request", Purpose.REQUEST),
  PUT_REQUEST("put-request", Purpose.REQUEST),
  PUT_ACK("put-ack", Purpose.CONTROL),
  PUT_NAK("put-nak", Purpose.CONTROL),
  WRITE("write", Purpose.WRITE),
  PUT_DONE("put-done", Purpose.CONTROL),
  GET_DONE("get-done", Purpose.CONTROL),
  NOOP("noop", Purpose.CONTROL),
  DISCONNECT("disconnect", Purpose.CONTROL);

  /**
   * The body of a connect request, and of the answer that accepts it.
   *
   * @param lastAccepted the latest channel that its sender has accepted from the receiver
   */
  public record Hello(long incarnation, int queueDepth, long lastAccepted) implements Body {}

  /**
   * The body of a message on a connection.
   *
   * @param credits those that it gives back
   * @param cookie the sender's name for it, which is also the key of a buffer that it offers
   * @param answers the cookie of the message that it answers
   */
  public record Message(int credits, int cookie, int answers, @Nullable Envelope envelope)
      implements Body {}

  private final String id;
  private final Purpose purpose;

  O2iblndPacket(String id, Purpose purpose) {
    this.id = id;
    this.purpose = purpose;
  }

  /** The kind that opens a message's transfer. */
  static O2iblndPacket requestFor(Envelope envelope) {
    return envelope.direct() ? GET_REQUEST : O2iblnd.movesByKey(envelope) ? PUT_REQUEST : IMMEDIATE;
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
