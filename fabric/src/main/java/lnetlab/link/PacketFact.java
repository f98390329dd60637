package lnetlab.link;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;
import lnetlab.packet.PacketKind;

/** What the fabric did to a packet, other than carry it. */
public sealed interface PacketFact extends Fact {
  /** A fault held the packet or one of its completions, or lost it or its acknowledgement. */
  record PacketStruck(PacketKind packet, int from, int to, OpId op, Stage stage, boolean dropped)
      implements PacketFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(packet).add(from, to).add(op).add(stage).add(dropped);
    }
  }

  /** The fabric stopped retrying the packet or its acknowledgement. */
  record PacketAbandoned(PacketKind packet, int from, int to, OpId op, int status)
      implements PacketFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(packet).add(from, to).add(op).add(status);
    }
  }
}
