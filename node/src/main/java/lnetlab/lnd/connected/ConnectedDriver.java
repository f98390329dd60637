package lnetlab.lnd.connected;

import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Driver;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Release;
import lnetlab.lnd.Transport;
import lnetlab.lnd.Tunables;
import lnetlab.net.PacketKind;

/** A driver with a connection to each peer NI. It writes only a {@link Neighbour}. */
public interface ConnectedDriver extends Driver {
  Transport transport();

  /** The kind of packet that answers a greeting. */
  PacketKind answer();

  Neighbour neighbour(Nid nid, InterfaceId remote);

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

  /** Before 2.17.0 the timeout is the one that LNet's own defaults give. */
  @Override
  default Tunables defaults(Release release) {
    return new Tunables(
        release.isAtLeast(Release.V2_17_0) ? 50 : release.isAtLeast(Release.V2_15_57) ? 49 : 16,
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
