package lnetlab.kfilnd;

/** The twelve states of a transaction, without their {@code TN_STATE_} prefix. */
public enum TnState {
  IDLE,
  IMM_SEND,
  TAGGED_RECV_POSTED,
  SEND_FAILED,
  WAIT_COMP,
  WAIT_SEND_COMP,
  WAIT_TAG_COMP,
  WAIT_TIMEOUT_COMP,
  WAIT_TIMEOUT_TAG_COMP,
  FAIL,
  IMM_RECV,
  WAIT_TAG_RMA_COMP
}
