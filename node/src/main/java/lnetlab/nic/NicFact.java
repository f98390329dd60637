package lnetlab.nic;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;
import lnetlab.packet.PacketKind;

/** What a NIC did. {@code tn} is the transaction that made the post. */
public sealed interface NicFact extends Fact {
  /** A packet left for the fabric. */
  record PacketPosted(int tn, PacketKind packet, int to, int tag, int size, int status, OpId op)
      implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, packet.ordinal()).add(to, tag).add(size, status).add(op);
    }
  }

  /** An untagged packet, posted at that time, went into a receive buffer. */
  record PacketArrived(PacketKind packet, int from, long posted, OpId op) implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(packet.ordinal(), from).add(posted).add(op);
    }
  }

  /** A tagged receive now waits for a response. */
  record ReceivePosted(int tn, int from, int endpoint, int tag, OpId op) implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, from).add(endpoint, tag).add(op);
    }
  }

  /** The response that {@code cause} asked for used up the tagged receive of {@code op}. */
  record ReceiveMatched(
      int tn, PacketKind packet, int from, int tag, long posted, int status, OpId op, OpId cause)
      implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, packet.ordinal()).add(from, tag).add(posted).add(status).add(op).add(cause);
    }
  }

  /** The driver asked for a transaction's tagged receive to be cancelled. */
  record CancelRequested(int tn) implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn);
    }
  }

  /** A tagged receive was cancelled, or failed, with no response. */
  record ReceiveWithdrawn(int tn, int tag, int status, OpId op) implements NicFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, tag).add(status).add(op);
    }
  }
}
