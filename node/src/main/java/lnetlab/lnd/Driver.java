package lnetlab.lnd;

import java.util.List;
import java.util.Optional;
import lnetlab.core.state.Constant;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.Link;
import lnetlab.net.PacketKind;
import lnetlab.release.Build;
import lnetlab.release.Change;
import lnetlab.release.Fix;
import lnetlab.release.Release;

/**
 * A kind of network driver, and all that the rest of lnetlab knows of it. To register one, name its
 * class in {@code META-INF/services/lnetlab.lnd.Driver}.
 */
public interface Driver extends Constant {
  /**
   * The two packets of a bulk transfer.
   *
   * @param awaitedFrom the event from which a tagged receive waits for its data
   */
  record BulkPackets(PacketKind request, PacketKind response, OpEvent awaitedFrom) {}

  /** Such as {@code kfilnd}. */
  String name();

  /** Its kernel module. */
  default String module() {
    return "k" + name();
  }

  /** The parameter of that module which sets its timeout. */
  default String timeoutParameter() {
    return "timeout";
  }

  /** The type of the nets that it drives, such as {@code kfi}. */
  String netType();

  /** Makes its part for one interface. */
  Lnd create(InterfacePlan plan, Ports ports);

  /** The releases that a comparison shows, oldest first. */
  List<Release> releases();

  default boolean isModelledAt(Release release) {
    return releases().contains(release)
        || (Release.TAGS.contains(release) && release.compareTo(releases().get(0)) > 0);
  }

  /** The settings that it runs with when it is given these. */
  default Tunables clamped(Tunables given) {
    return given.withCredits(given.credits(), Math.min(given.peerCredits(), given.credits()));
  }

  /** Whether the two ends of a connection agree on the lower of their peer credits. */
  default boolean negotiatesCredits() {
    return false;
  }

  /** How long its NIC retries a packet that does not get through. */
  default long retryTimeout(Tunables tunables, Link link) {
    return link.retryTimeout();
  }

  Tunables defaults(Release release);

  /**
   * Whether a node with {@code nids} derives the timeout from LNet's parameters, if none is set.
   */
  default boolean derivesTimeout(Release release) {
    return !Change.OWN_DRIVER_TIMEOUTS.isIn(release);
  }

  /** Whether it tells LNet that its link has failed, or has come back. */
  default boolean reportsLinkState() {
    return true;
  }

  /** Whether it obeys drop rules that name an error. */
  default boolean simulatesErrors() {
    return false;
  }

  /** Whether its NIC takes packets and acknowledges them while the host is paused. */
  default boolean offloads() {
    return true;
  }

  /** Whether it sends keepalives, and so takes each {@link Outage}. */
  default boolean keepsAlive() {
    return false;
  }

  List<? extends PacketKind> packets();

  /**
   * Whether a GET of this size to a neighbour gets its data in the same transfer, with no REPLY.
   */
  boolean isBulk(int size);

  /** What chaos aims at in a bulk transfer, if anything in particular. */
  default Optional<BulkPackets> bulkPackets(boolean get, boolean matched) {
    return Optional.empty();
  }

  default List<? extends Fix> fixes() {
    return List.of();
  }

  default List<? extends PreemptPoint> preemptPoints() {
    return List.of();
  }

  default List<? extends FailPoint> failPoints() {
    return List.of();
  }

  /** The pairs of state and event that this build allows, as a search reports its coverage. */
  default List<String> transitions(Build build) {
    return List.of();
  }

  /** What the model of this driver takes for granted of the hardware, in whole sentences. */
  default List<String> assumptions() {
    return List.of();
  }

  /** What a search of a few operations leaves out on an interface with these settings. */
  default List<String> beyondSearch(Tunables tunables) {
    return List.of();
  }
}
