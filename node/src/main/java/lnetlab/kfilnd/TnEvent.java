package lnetlab.kfilnd;

import lnetlab.lnd.Completion;

/** The events of a transaction, without their {@code TN_EVENT_} prefix, in the driver's order. */
public enum TnEvent {
  INIT_IMMEDIATE,
  INIT_BULK,
  TX_HELLO,
  TX_OK,
  TX_FAIL,
  TAG_RX_OK,
  TAG_RX_FAIL,
  TAG_RX_CANCEL,
  TIMEOUT,
  RX_HELLO,
  RX_OK,
  RX_FAIL,
  INIT_TAG_RMA,
  SKIP_TAG_RMA,
  TAG_TX_OK,
  TAG_TX_FAIL;

  /** The number that {@code fail_val} selects it by. */
  public int number() {
    return ordinal() + 1;
  }

  boolean isSend() {
    return this == INIT_IMMEDIATE || this == INIT_BULK;
  }

  static TnEvent of(Completion.Done done) {
    boolean ok = done.status() == 0;
    return switch (done.kind()) {
      case SEND -> ok ? TX_OK : TX_FAIL;
      case TAGGED_SEND -> ok ? TAG_TX_OK : TAG_TX_FAIL;
      case TAGGED_RECEIVE -> TAG_RX_OK;
      case RECEIVE_FAILED -> TAG_RX_FAIL;
      case RECEIVE_CANCELLED -> TAG_RX_CANCEL;
    };
  }
}
