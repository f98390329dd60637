package lnetlab.kfilnd;

/** What a node believes of a peer. */
public enum PeerState {
  NEW,
  WAIT_RSP,
  UPTODATE,
  STALE,
  DOWN;

  /** Whether sends to it go ahead. */
  boolean isUsable() {
    return this == UPTODATE || this == STALE;
  }
}
