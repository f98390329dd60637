package lnetlab.lnd;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A driver's settings. In a scenario, 0 leaves one to the driver.
 *
 * @param credits the sends that an interface may have in flight
 * @param peerCredits the sends that it may have in flight to one peer
 * @param sessionKeyBits the width at which session keys wrap, in a driver that tags its transfers
 * @param mrKeyBits the same for MR keys
 * @param tries how often a queue pair sends a packet in all, which is one more than its retry count
 */
public record Tunables(
    int timeoutSeconds,
    int credits,
    int peerCredits,
    int sessionKeyBits,
    int mrKeyBits,
    int tries) {
  public static final Tunables UNSET = new Tunables(0, 0, 0);

  public Tunables(int timeoutSeconds, int credits, int peerCredits) {
    this(timeoutSeconds, credits, peerCredits, 0, 0, 0);
  }

  public boolean hasNarrowKeys() {
    return IntStream.of(sessionKeyBits, mrKeyBits)
        .anyMatch(bits -> bits > 0 && bits < Tag.KEY_BITS);
  }

  public Tunables withTimeout(int seconds) {
    return new Tunables(seconds, credits, peerCredits, sessionKeyBits, mrKeyBits, tries);
  }

  public Tunables withCredits(int ofInterface, int ofPeer) {
    return new Tunables(timeoutSeconds, ofInterface, ofPeer, sessionKeyBits, mrKeyBits, tries);
  }

  /** With null, it keeps what it has. */
  public Tunables withRetryCount(@Nullable Integer count) {
    return new Tunables(
        timeoutSeconds,
        credits,
        peerCredits,
        sessionKeyBits,
        mrKeyBits,
        count == null ? tries : count + 1);
  }

  public Tunables orElse(Tunables defaults) {
    return new Tunables(
        timeoutSeconds == 0 ? defaults.timeoutSeconds : timeoutSeconds,
        credits == 0 ? defaults.credits : credits,
        peerCredits == 0 ? defaults.peerCredits : peerCredits,
        sessionKeyBits == 0 ? defaults.sessionKeyBits : sessionKeyBits,
        mrKeyBits == 0 ? defaults.mrKeyBits : mrKeyBits,
        tries == 0 ? defaults.tries : tries);
  }
}
