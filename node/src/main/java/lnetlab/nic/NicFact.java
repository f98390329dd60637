package lnetlab.nic;

import lnetlab.hash.Id;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;
import lnetlab.packet.PacketKind;

/** What a NIC did. {@code tn} is the transaction that made the post. */
public sealed interface NicFact extends Fact {
  /** A packet left for the fabric. */
  @Id("packet-posted")
  record PacketPosted(int tn, PacketKind packet, int to, int tag, int size, int status, OpId op)
      implements NicFact {}

  /** An untagged packet, posted at that time, went into a receive buffer. */
  @Id("packet-arrived")
  record PacketArrived(PacketKind packet, int from, long posted, OpId op) implements NicFact {}

  /** A tagged receive now waits for a response. */
  @Id("receive-posted")
  record ReceivePosted(int tn, int from, int endpoint, int tag, OpId op) implements NicFact {}

  /** The response that {@code cause} asked for used up the tagged receive of {@code op}. */
  @Id("receive-matched")
  record ReceiveMatched(
      int tn, PacketKind packet, int from, int tag, long posted, int status, OpId op, OpId cause)
      implements NicFact {}

  /** The driver asked for a transaction's tagged receive to be cancelled. */
  @Id("cancel-requested")
  record CancelRequested(int tn) implements NicFact {}

  /** A tagged receive was cancelled, or failed, with no response. */
  @Id("receive-withdrawn")
  record ReceiveWithdrawn(int tn, int tag, int status, OpId op) implements NicFact {}
}
