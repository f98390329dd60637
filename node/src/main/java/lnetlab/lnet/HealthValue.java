package lnetlab.lnet;

import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;

/** The health of an interface, our own or a peer's, and the pings that win it back. */
public final class HealthValue implements State {
  public static final int FULL = 1000;

  private int value = FULL;
  private int pingCount;
  private boolean pinging;

  /** When the next recovery ping is due, or never if it is not in recovery. */
  @PointInTime private long nextPing = Time.NEVER;

  public int value() {
    return value;
  }

  public boolean isFull() {
    return value == FULL;
  }

  public boolean isInRecovery() {
    return nextPing != Time.NEVER;
  }

  public int pingCount() {
    return pingCount;
  }

  /** The second of the next recovery ping, or 0. */
  public long nextPingSecond() {
    return isInRecovery() ? nextPing / Time.SECOND : 0;
  }

  /** Whether that changed it. */
  boolean set(int wanted) {
    int before = value;
    value = Math.max(0, Math.min(FULL, wanted));
    return value != before;
  }

  /** The wait doubles with each ping since the last good receive. */
  void schedulePing(long second, long longestWait) {
    nextPing =
        second + (pingCount > 16 ? longestWait : Math.min(longestWait, Time.SECOND << pingCount));
  }

  void pingAt(long time) {
    nextPing = time;
  }

  long pingDue() {
    return pinging ? Time.NEVER : nextPing;
  }

  void onPingSent() {
    pinging = true;
    pingCount++;
  }

  /** The monitor notices at its next tick. */
  void onPingEnded(long nextTick) {
    pinging = false;
    nextPing = Math.max(nextPing, nextTick);
  }

  void resetPingCount() {
    pingCount = 0;
  }
}
