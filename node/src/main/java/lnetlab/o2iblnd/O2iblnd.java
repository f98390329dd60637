package lnetlab.o2iblnd;

import java.util.List;
import java.util.Optional;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.OpEvent;
import lnetlab.lnd.Transport;
import lnetlab.lnd.Tunables;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.lnd.connected.PeerConnection;
import lnetlab.net.Link;
import lnetlab.net.PacketKind;
import lnetlab.release.Release;

/** The driver for InfiniBand, as it plugs in. {@link O2iblndPeer} is where its logic starts. */
public final class O2iblnd implements ConnectedDriver {
  /** The largest payload of an IMMEDIATE message. */
  static final int MAX_IMMEDIATE = 3_976;

  /** The wait between a queue pair's tries. It belongs to the fabric, and this is soft-RoCE's. */
  private static final long PACE = 2_300 * Time.MILLISECOND;

  private static final int USUAL_RETRY_COUNT = 5;
  private static final int LEAST_PEER_CREDITS = 8;
  private static final int MOST_PEER_CREDITS = 255;

  /** Whether a message's data moves by RDMA. */
  static boolean movesByKey(Envelope envelope) {
    return envelope.direct() || envelope.payloadSize() > MAX_IMMEDIATE;
  }

  @Override
  public String name() {
    return "o2iblnd";
  }

  @Override
  public String netType() {
    return "o2ib";
  }

  /** A queue pair retries at a steady pace, and ignores packets for one that is gone. */
  @Override
  public Transport transport(Tunables tunables) {
    return new Transport(PACE, PACE, tunables.tries() * PACE, true, false);
  }

  @Override
  public long retryTimeout(Tunables tunables, Link link) {
    return transport(tunables).patienceOn(link);
  }

  @Override
  public Tunables defaults(Release release) {
    return ConnectedDriver.super.defaults(release).withRetryCount(USUAL_RETRY_COUNT);
  }

  @Override
  public Tunables clamped(Tunables given) {
    int ofPeer = Math.max(LEAST_PEER_CREDITS, Math.min(MOST_PEER_CREDITS, given.peerCredits()));
    return ConnectedDriver.super.clamped(given.withCredits(given.credits(), ofPeer));
  }

  @Override
  public boolean negotiatesCredits() {
    return true;
  }

  @Override
  public List<O2iblndFix> fixes() {
    return List.of(O2iblndFix.values());
  }

  @Override
  public PacketKind answer() {
    return O2iblndPacket.HELLO_RESPONSE;
  }

  @Override
  public PeerConnection neighbour(Nid nid, InterfaceId remote) {
    return new O2iblndPeer(nid, remote);
  }

  @Override
  public List<O2iblndPacket> packets() {
    return List.of(O2iblndPacket.values());
  }

  @Override
  public boolean isBulk(int size) {
    return size > MAX_IMMEDIATE;
  }

  @Override
  public Optional<BulkPackets> bulkPackets(boolean get, boolean matched) {
    return Optional.of(
        get
            ? new BulkPackets(
                O2iblndPacket.GET_REQUEST,
                matched ? O2iblndPacket.WRITE : O2iblndPacket.GET_DONE,
                OpEvent.POSTED)
            : new BulkPackets(
                O2iblndPacket.PUT_REQUEST,
                matched ? O2iblndPacket.PUT_ACK : O2iblndPacket.PUT_NAK,
                OpEvent.RECEIVED));
  }

  @Override
  public List<String> assumptions() {
    return List.of(
        "A queue pair tries again every 2.3 s, as one did over soft-RoCE, and a peer's reboot shows only as silence.",
        "The first connect after a connection has closed uses the cached address, as it does over RoCE.",
        "o2iblnd was compared with the real driver over soft-RoCE, and not on InfiniBand hardware.");
  }
}
