package lnetlab.kfilnd;

import java.util.Set;
import lnetlab.release.Build;
import org.jspecify.annotations.Nullable;

/** The pairs of state and event that a driver allows, and where a state can lead. */
public final class StateTable {
  private StateTable() {}

  /** Any other pair is an LBUG. */
  public static boolean allows(Set<KfilndFix> fixes, TnState state, TnEvent event) {
    KfilndFix fix = fixThatAllows(state, event);
    return fix == null ? alwaysAllows(state, event) : fixes.contains(fix);
  }

  /** The fix that adds this pair to the table, if one does. */
  static @Nullable KfilndFix fixThatAllows(TnState state, TnEvent event) {
    return switch (state) {
      case TAGGED_RECV_POSTED, SEND_FAILED ->
          event == TnEvent.TAG_RX_FAIL ? KfilndFix.EARLY_RECEIVE_ERROR : null;
      case WAIT_SEND_COMP -> event == TnEvent.TX_FAIL ? KfilndFix.TX_FAIL_AFTER_DATA : null;
      case FAIL -> event == TnEvent.TAG_RX_OK ? KfilndFix.DATA_AFTER_TX_FAIL : null;
      default -> null;
    };
  }

  private static boolean alwaysAllows(TnState state, TnEvent event) {
    return switch (state) {
      case IDLE ->
          switch (event) {
            case INIT_IMMEDIATE, INIT_BULK, TX_HELLO, RX_HELLO, RX_OK -> true;
            default -> false;
          };
      case IMM_SEND -> event == TnEvent.TX_OK || event == TnEvent.TX_FAIL;
      case TAGGED_RECV_POSTED, SEND_FAILED -> event == TnEvent.INIT_BULK;
      case WAIT_COMP ->
          switch (event) {
            case TX_OK, TX_FAIL, TAG_RX_OK, TAG_RX_FAIL -> true;
            default -> false;
          };
      case WAIT_SEND_COMP -> event == TnEvent.TX_OK;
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

  /**
   * Whether a transaction can go straight from one state to the other. Every transition checks it.
   */
  public static boolean leadsTo(TnState state, TnState next) {
    return switch (next) {
      case IDLE -> false;
      case IMM_SEND, TAGGED_RECV_POSTED, IMM_RECV -> state == TnState.IDLE;
      case SEND_FAILED, WAIT_COMP -> state == TnState.TAGGED_RECV_POSTED;
      case WAIT_SEND_COMP -> state == TnState.WAIT_COMP;
      case WAIT_TAG_COMP -> state == TnState.WAIT_COMP || state == TnState.IMM_RECV;
      case WAIT_TIMEOUT_COMP, WAIT_TIMEOUT_TAG_COMP -> state == TnState.WAIT_TAG_COMP;
      case FAIL -> state == TnState.WAIT_COMP || state == TnState.SEND_FAILED;
      case WAIT_TAG_RMA_COMP -> state == TnState.IMM_RECV;
    };
  }

  public static boolean allows(Build build, TnState state, TnEvent event) {
    return allows(build.fixesOf(KfilndFix.class), state, event);
  }
}
