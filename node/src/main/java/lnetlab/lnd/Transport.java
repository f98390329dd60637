package lnetlab.lnd;

import lnetlab.net.Link;

/**
 * How a NIC keeps its connections reliable. A lost packet is sent again after a wait that doubles.
 *
 * @param patience how long a lane may get nothing through
 * @param yieldsToLink whether a link's own retry timeout takes the place of that
 * @param resetsStrangers whether a packet of an unknown connection is answered with a reset
 */
public record Transport(
    long firstRetry,
    long longestRetry,
    long patience,
    boolean yieldsToLink,
    boolean resetsStrangers) {
  public long patienceOn(Link link) {
    return yieldsToLink && link.retryGiven() ? link.retryTimeout() : patience;
  }
}
