package lnetlab.socklnd;

import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.Transport;
import lnetlab.lnd.Tunables;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.lnd.connected.PeerConnection;
import lnetlab.net.PacketKind;

/** The driver for TCP, as it plugs in. {@link SocklndPeer} is where its logic starts. */
public final class Socklnd implements ConnectedDriver {
  /** Linux's least and longest retransmission timeouts, and its 15 retries. */
  private static final Transport TCP =
      new Transport(200 * Time.MILLISECOND, 120 * Time.SECOND, 924 * Time.SECOND, false, true);

  @Override
  public String name() {
    return "socklnd";
  }

  @Override
  public String timeoutParameter() {
    return "sock_timeout";
  }

  @Override
  public String netType() {
    return "tcp";
  }

  @Override
  public Transport transport(Tunables tunables) {
    return TCP;
  }

  @Override
  public List<SocklndFix> fixes() {
    return List.of(SocklndFix.values());
  }

  @Override
  public PeerConnection neighbour(Nid nid, InterfaceId remote) {
    return new SocklndPeer(nid, remote);
  }

  @Override
  public PacketKind answer() {
    return SocklndPacket.HELLO_RESPONSE;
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
  public List<String> assumptions() {
    return List.of(
        "TCP sends a lost packet again after 200 ms, doubles that wait up to 120 s, and gives up after 924 s.",
        "It takes 3 s to find that an address does not answer, and while a host is off or has no link, TCP retries at that pace.");
  }
}
