package lnetlab.kfilnd;

import lnetlab.net.PacketKind;

/** What kfilnd posts to the fabric. */
public enum KfilndPacket implements PacketKind {
  HELLO_REQUEST("hello-request", Purpose.GREETING),
  HELLO_RESPONSE("hello-response", Purpose.GREETING_ANSWER),
  IMMEDIATE("immediate", Purpose.REQUEST),
  GET_REQUEST("get-request", Purpose.REQUEST),
  PUT_REQUEST("put-request", Purpose.REQUEST),
  WRITE("write", Purpose.WRITE),
  READ("read", Purpose.READ),
  TAGGED_SEND("tagged-send", Purpose.STATUS);

  private final String id;
  private final Purpose purpose;

  KfilndPacket(String id, Purpose purpose) {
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
