package lnetlab.lnd;

import lnetlab.core.address.OpId;

/** The events in an operation's life that a trigger can wait for. It takes the first of each. */
public enum OpEvent {
  /** The initiator began it. */
  STARTED,
  /** A hello went out on its behalf. */
  GREETED,
  /** Its request was posted. */
  POSTED,
  /** The initiator handled TX_OK for the request. */
  ACKNOWLEDGED,
  /** The target's driver took the request. */
  RECEIVED,
  /** The target posted its write, read or tagged send. */
  ANSWERED,
  /** A response used up its tagged receive. */
  MATCHED,
  /** Its timer's work ran, or LNet or a file client gave up waiting. */
  TIMED_OUT,
  /** One of its transactions handled a failed post or receive. */
  FAILED,
  /** Its tagged receive was cancelled, or failed. */
  WITHDRAWN,
  /** The initiator learnt its outcome. */
  ENDED;

  /** An event that happened to an operation. */
  public record Occurrence(OpId op, OpEvent event) {}

  public Occurrence of(OpId op) {
    return new Occurrence(op, this);
  }
}
