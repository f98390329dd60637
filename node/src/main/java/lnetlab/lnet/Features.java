package lnetlab.lnet;

/**
 * The parts of LNet that a node has. One with {@code nids} has them all. One with a single {@code
 * nid} has none, which leaves its driver alone on a wire.
 *
 * @param discovery pings and pushes that tell peers of each other's interfaces
 * @param health health, status and link state, with resends and recovery
 * @param deadlines the deadlines of messages, and the scan for overdue responses
 * @param routing a choice of paths, with routes and their checks
 */
public record Features(boolean discovery, boolean health, boolean deadlines, boolean routing) {
  public static final Features NONE = new Features(false, false, false, false);
  public static final Features ALL = new Features(true, true, true, true);
}
