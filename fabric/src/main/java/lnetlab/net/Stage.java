package lnetlab.net;

/** The part of a packet's life that a fault strikes. */
public enum Stage {
  /** The packet itself. */
  WIRE,
  /** The sender's completion. */
  ACK,
  /** The receiver's completion. */
  RECEIVE
}
