package lnetlab.net;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** What the fabric did to a packet, other than carry it. */
public sealed interface PacketFact extends Fact {
  /** A fault held up or lost a packet, its acknowledgement or the receiver's completion. */
  @Id("packet-struck")
  record PacketStruck(
      PacketKind packet, InterfaceId from, InterfaceId to, OpId op, Stage stage, boolean dropped)
      implements PacketFact {}

  /** The fabric stopped retrying a packet or its acknowledgement. */
  @Id("packet-abandoned")
  record PacketAbandoned(PacketKind packet, InterfaceId from, InterfaceId to, OpId op, int status)
      implements PacketFact {}
}
