package lnetlab.lnd.connected;

import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Driver;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Transport;
import lnetlab.lnd.Tunables;
import lnetlab.net.PacketKind;
import lnetlab.release.Change;
import lnetlab.release.Release;

/** A driver with a connection to each peer NI. It writes only a {@link PeerConnection}. */
public interface ConnectedDriver extends Driver {
  Transport transport(Tunables tunables);

  /** The kind of packet that answers a greeting. */
  PacketKind answer();

  PeerConnection neighbour(Nid nid, InterfaceId remote);

  @Override
  default Lnd create(InterfacePlan plan, Ports ports) {
    return new ConnectedLnd(this, plan, ports);
  }

  @Override
  default List<Release> releases() {
    return List.of(
        Release.V2_15_8,
        Release.V2_15_57,
        Release.V2_15_60,
        Release.V2_15_61,
        Release.V2_16_0,
        Release.V2_17_0);
  }

  @Override
  default boolean isModelledAt(Release release) {
    return Release.TAGS.contains(release);
  }

  /** Until drivers have their own, the timeout is the one that LNet's own defaults give. */
  @Override
  default Tunables defaults(Release release) {
    return new Tunables(
        Change.OWN_DRIVER_TIMEOUTS.isIn(release)
            ? 50
            : Change.LONGER_TRANSACTION_TIMEOUT.isIn(release) ? 49 : 16,
        256,
        8);
  }

  @Override
  default boolean simulatesErrors() {
    return true;
  }

  @Override
  default boolean keepsAlive() {
    return true;
  }
}
