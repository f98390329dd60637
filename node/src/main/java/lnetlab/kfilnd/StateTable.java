package lnetlab.kfilnd;

/** The pairs of state and event that a driver allows. Any other pair is an LBUG. */
public final class StateTable {
  private StateTable() {}

  public static boolean allows(Driver driver, TnState state, TnEvent event) {
    return switch (state) {
      case IDLE ->
          switch (event) {
            case INIT_IMMEDIATE, INIT_BULK, TX_HELLO, RX_HELLO, RX_OK -> true;
            default -> false;
          };
      case IMM_SEND -> event == TnEvent.TX_OK || event == TnEvent.TX_FAIL;
      case TAGGED_RECV_POSTED, SEND_FAILED ->
          event == TnEvent.INIT_BULK
              || (event == TnEvent.TAG_RX_FAIL && driver.has(Fix.EARLY_RECEIVE_ERROR));
      case WAIT_COMP ->
          switch (event) {
            case TX_OK, TX_FAIL, TAG_RX_OK, TAG_RX_FAIL -> true;
            default -> false;
          };
      case WAIT_SEND_COMP ->
          event == TnEvent.TX_OK
              || (event == TnEvent.TX_FAIL && driver.has(Fix.TX_FAIL_AFTER_DATA));
      case WAIT_TAG_COMP ->
          switch (event) {
            case TAG_RX_OK, TAG_RX_FAIL, TIMEOUT, TAG_TX_OK, TAG_TX_FAIL -> true;
            default -> false;
          };
      case WAIT_TIMEOUT_COMP -> event == TnEvent.TIMEOUT;
      case WAIT_TIMEOUT_TAG_COMP ->
          switch (event) {
            case TAG_RX_OK, TAG_RX_FAIL, TAG_RX_CANCEL -> true;
            default -> false;
          };
      case FAIL ->
          switch (event) {
            case TX_OK, TX_FAIL, TAG_RX_FAIL, TAG_RX_CANCEL -> true;
            case TAG_RX_OK -> driver.has(Fix.DATA_AFTER_TX_FAIL);
            default -> false;
          };
      case IMM_RECV ->
          switch (event) {
            case RX_OK, INIT_TAG_RMA, SKIP_TAG_RMA -> true;
            default -> false;
          };
      case WAIT_TAG_RMA_COMP -> event == TnEvent.TAG_TX_OK || event == TnEvent.TAG_TX_FAIL;
    };
  }
}
