package lnetlab.kfilnd;

import lnetlab.kernel.PreemptPoint;

/** The places where a thread of the real driver can be overtaken by another. */
public enum KfilndPreemptPoint implements PreemptPoint {
  /** Between taking the peer and taking the key, in either order. */
  ALLOCATE("allocate"),
  /** Between claiming a deleted peer and removing it. */
  PEER_REMOVE("peer-remove"),
  /** Between finding a hello overdue and replacing it. */
  HELLO("hello"),
  /** Between a timer and its work. */
  TIMEOUT("timeout");

  private final String id;

  KfilndPreemptPoint(String id) {
    this.id = id;
  }

  @Override
  public String toString() {
    return id;
  }
}
