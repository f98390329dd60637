package lnetlab.o2iblnd;

import java.util.List;
import java.util.Optional;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.OpEvent;
import lnetlab.lnd.Transport;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.lnd.connected.PeerConnection;
import lnetlab.net.PacketKind;

/** The driver for InfiniBand, as it plugs in. {@link O2iblndPeer} is where its logic starts. */
public final class O2iblnd implements ConnectedDriver {
  /** The largest payload of an IMMEDIATE message. */
  static final int MAX_IMMEDIATE = 3_976;

  /** A queue pair retries at a steady pace, and ignores packets for one that is gone. */
  private static final Transport RELIABLE = new Transport(Time.SECOND, Time.SECOND, 0, false);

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

  @Override
  public Transport transport() {
    return RELIABLE;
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
        "A queue pair tries again every second, and a peer's reboot shows only as silence.",
        "It takes 3 s to find that an address does not answer.",
        "o2iblnd behaves as its source reads. The model was not compared with a real one.");
  }
}
