package lnetlab.packet;

import java.util.Locale;

/** What a packet is for. The last three are responses, which need a tagged receive to land in. */
public enum PacketKind {
  HELLO_REQUEST,
  HELLO_RESPONSE,
  IMMEDIATE,
  GET_REQUEST,
  PUT_REQUEST,
  WRITE,
  READ,
  TAGGED_SEND;

  public boolean isTagged() {
    return this == WRITE || this == READ || this == TAGGED_SEND;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
