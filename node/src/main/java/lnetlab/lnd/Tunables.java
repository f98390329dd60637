package lnetlab.lnd;

/**
 * The settings that every driver has. In a scenario, 0 leaves one to the driver.
 *
 * @param credits the sends that an interface may have in flight
 * @param peerCredits the sends that it may have in flight to one peer
 */
public record Tunables(int timeoutSeconds, int credits, int peerCredits) {
  public static final Tunables UNSET = new Tunables(0, 0, 0);

  public Tunables orElse(Tunables defaults) {
    return new Tunables(
        timeoutSeconds == 0 ? defaults.timeoutSeconds : timeoutSeconds,
        credits == 0 ? defaults.credits : credits,
        peerCredits == 0 ? defaults.peerCredits : peerCredits);
  }
}
