package lnetlab.link;

import lnetlab.hash.Id;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;
import lnetlab.packet.PacketKind;

/** What the fabric did to a packet, other than carry it. */
public sealed interface PacketFact extends Fact {
  /** A fault held the packet or one of its completions, or lost it or its acknowledgement. */
  @Id("packet-struck")
  record PacketStruck(PacketKind packet, int from, int to, OpId op, Stage stage, boolean dropped)
      implements PacketFact {}

  /** The fabric stopped retrying the packet or its acknowledgement. */
  @Id("packet-abandoned")
  record PacketAbandoned(PacketKind packet, int from, int to, OpId op, int status)
      implements PacketFact {}
}
