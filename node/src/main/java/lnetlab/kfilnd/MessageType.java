package lnetlab.kfilnd;

import lnetlab.packet.PacketKind;

/** The driver's untagged messages, without their {@code KFILND_MSG_} prefix. */
public enum MessageType {
  IMMEDIATE(PacketKind.IMMEDIATE),
  BULK_PUT_REQ(PacketKind.PUT_REQUEST),
  BULK_GET_REQ(PacketKind.GET_REQUEST),
  HELLO_REQ(PacketKind.HELLO_REQUEST),
  HELLO_RSP(PacketKind.HELLO_RESPONSE);

  private final PacketKind packet;

  MessageType(PacketKind packet) {
    this.packet = packet;
  }

  public PacketKind packet() {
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
}
