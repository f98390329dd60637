package lnetlab.net;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** What the fabric did to a packet, other than carry it. */
public sealed interface PacketFact extends Fact {
  /** A fault held the packet or one of its completions, or lost it or its acknowledgement. */
  @Id("packet-struck")
  record PacketStruck(
      PacketKind packet, InterfaceId from, InterfaceId to, OpId op, Stage stage, boolean dropped)
      implements PacketFact {}

  /** The fabric stopped retrying the packet or its acknowledgement. */
  @Id("packet-abandoned")
  record PacketAbandoned(PacketKind packet, InterfaceId from, InterfaceId to, OpId op, int status)
      implements PacketFact {}
}
