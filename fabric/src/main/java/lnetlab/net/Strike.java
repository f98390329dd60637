package lnetlab.net;

import lnetlab.core.time.Hold;

/** What a fault does to a packet. */
public sealed interface Strike {
  /** Holds it back. */
  record Delay(Hold hold) implements Strike {}

  /**
   * Loses it. The sender gets the status at the named time, or with none after the retry timeout.
   */
  record Drop(int status, int failAt) implements Strike {}
}
