package lnetlab.rpc;

import java.util.Locale;
import lnetlab.kernel.PreemptPoint;

/** Where a server's thread can stall. */
public enum RpcPreemptPoint implements PreemptPoint {
  /** A request has arrived, and no thread has taken it up. */
  DEQUEUE,
  /** A write has its bulk, and has not reached the disk. */
  STORE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
