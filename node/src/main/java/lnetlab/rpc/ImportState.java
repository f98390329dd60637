package lnetlab.rpc;

/** The states of a client's connection to a target, by Lustre's names. */
public enum ImportState {
  NEW,
  DISCONN,
  CONNECTING,
  REPLAY,
  REPLAY_LOCKS,
  REPLAY_WAIT,
  RECOVER,
  FULL,
  EVICTED,
  IDLE;

  /** Whether nothing is wrong with it. */
  public boolean isSound() {
    return this == FULL || this == IDLE;
  }

  boolean isReplaying() {
    return this == REPLAY || this == REPLAY_WAIT;
  }
}
