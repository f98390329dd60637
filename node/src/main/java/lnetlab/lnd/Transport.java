package lnetlab.lnd;

import lnetlab.core.time.Time;

/**
 * How a NIC keeps its connections reliable. A lost packet is sent again after a wait that doubles.
 *
 * @param patience how long a lane may get nothing through, or 0 for the link's retry timeout
 * @param resetsStrangers whether a packet of an unknown connection is answered with a reset
 */
public record Transport(
    long firstRetry, long longestRetry, long patience, boolean resetsStrangers) {
  /** How long it takes to find that nobody answers to an address. */
  public static final long ADDRESS_TIMEOUT = 3 * Time.SECOND;
}
