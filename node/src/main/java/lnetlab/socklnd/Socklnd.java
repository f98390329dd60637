package lnetlab.socklnd;

import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverLog;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.Release;
import lnetlab.lnd.Transport;
import lnetlab.lnd.Tunables;
import lnetlab.lnd.connected.ConnectedLnd;
import lnetlab.lnd.connected.Neighbour;

/** The driver for TCP, as it plugs in. {@link SocklndPeer} is where its logic starts. */
public final class Socklnd implements Driver, Neighbour.Protocol {
  /** Linux's least retransmission timeout, the pace of its address lookups, and its 15 retries. */
  private static final Transport TCP =
      new Transport(200 * Time.MILLISECOND, Transport.ADDRESS_TIMEOUT, 924 * Time.SECOND, true);

  @Override
  public String name() {
    return "socklnd";
  }

  @Override
  public String netType() {
    return "tcp";
  }

  @Override
  public Lnd create(InterfacePlan plan) {
    return new ConnectedLnd(this, plan);
  }

  @Override
  public Transport transport() {
    return TCP;
  }

  @Override
  public Neighbour neighbour(Nid nid, InterfaceId remote) {
    return new SocklndPeer(nid, remote);
  }

  @Override
  public List<Release> releases() {
    return List.of(
        Release.V2_15_8,
        Release.V2_15_57,
        Release.V2_15_60,
        Release.V2_15_61,
        Release.V2_16_0,
        Release.V2_17_0);
  }

  @Override
  public Tunables defaults(Release release) {
    return new Tunables(
        release.isAtLeast(Release.V2_17_0) ? 50 : release.isAtLeast(Release.V2_15_57) ? 49 : 16,
        256,
        8);
  }

  @Override
  public boolean simulatesErrors() {
    return true;
  }

  @Override
  public boolean offloads() {
    return false;
  }

  @Override
  public List<SocklndPacket> packets() {
    return List.of(SocklndPacket.values());
  }

  @Override
  public boolean isBulk(int size) {
    return false;
  }

  @Override
  public DriverLog log(DriverLog.Source source) {
    return new SocklndLog(source);
  }
}
