package lnetlab.net;

import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;
import org.jspecify.annotations.Nullable;

/**
 * A delay or a drop, and the packets that it selects.
 *
 * @param number the fault's place in the scenario
 * @param kind the one kind of packet selected, or null for all
 */
public record PacketFault(
    int number,
    Span span,
    OpSelector op,
    NodeSet from,
    NodeSet to,
    @Nullable String kind,
    Sampling sampling,
    Stage stage,
    Strike strike)
    implements Selective {
  /** An acknowledgement passes the sender's port, and all else the receiver's. */
  boolean concerns(int port) {
    return (stage == Stage.ACK ? from : to).contains(port);
  }

  boolean hasOneLinkToEachPort() {
    return (stage == Stage.ACK ? to : from).isSingle();
  }

  /**
   * A node's pings of itself cross no link, so a fault must aim at that node alone to strike them.
   */
  boolean matches(Packet packet, Stage at) {
    return stage == at
        && !(packet.from().node() == packet.to().node()
            && packet.op().isNone()
            && !(from.isSingle() && to.isSingle()))
        && (kind == null || kind.equals(packet.kind().toString()))
        && from.contains(packet.from().node())
        && to.contains(packet.to().node());
  }
}
