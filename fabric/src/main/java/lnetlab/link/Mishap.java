package lnetlab.link;

import lnetlab.time.Hold;

/** What a fault does to a packet. */
public sealed interface Mishap {
  /** Holds it back. */
  record Delay(Hold hold) implements Mishap {}

  /** Loses it. The sender gets the status at the moment, or with none after the retry timeout. */
  record Drop(int status, int failAt) implements Mishap {}
}
