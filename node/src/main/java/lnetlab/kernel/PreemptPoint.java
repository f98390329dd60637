package lnetlab.kernel;

import java.util.Locale;

/** The places where a thread of the real driver can be overtaken by another. */
public enum PreemptPoint {
  /** Between taking the peer and taking the key, in either order. */
  ALLOCATE,
  /** Between claiming a deleted peer and removing it. */
  PEER_REMOVE,
  /** Between finding a hello overdue and replacing it. */
  HELLO,
  /** Between a timer and its work. */
  TIMEOUT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
