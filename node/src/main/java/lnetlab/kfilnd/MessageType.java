package lnetlab.kfilnd;

import lnetlab.lnd.Envelope;

/** The driver's untagged messages, without their {@code KFILND_MSG_} prefix. */
public enum MessageType {
  IMMEDIATE(KfilndPacket.IMMEDIATE),
  BULK_PUT_REQ(KfilndPacket.PUT_REQUEST),
  BULK_GET_REQ(KfilndPacket.GET_REQUEST),
  HELLO_REQ(KfilndPacket.HELLO_REQUEST),
  HELLO_RSP(KfilndPacket.HELLO_RESPONSE);

  private final KfilndPacket packet;

  MessageType(KfilndPacket packet) {
    this.packet = packet;
  }

  public KfilndPacket packet() {
    return packet;
  }

  /** The number that {@code fail_val} selects it by. */
  public int number() {
    return ordinal() + 1;
  }

  public boolean isBulk() {
    return this == BULK_PUT_REQ || this == BULK_GET_REQ;
  }

  public boolean isHello() {
    return this == HELLO_REQ || this == HELLO_RSP;
  }

  static MessageType of(Envelope envelope) {
    if (envelope.direct()) {
      return BULK_GET_REQ;
    }
    return envelope.payloadSize() > Kfilnd.MAX_IMMEDIATE ? BULK_PUT_REQ : IMMEDIATE;
  }
}
