package lnetlab.kfilnd;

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
}
