package lnetlab.nic;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Detail;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import lnetlab.net.PacketKind;
import org.jspecify.annotations.Nullable;

/** What a NIC did. {@code tn} is the driver's name for the post. */
public sealed interface NicFact extends DriverFact {
  /** A packet left for the fabric. */
  @Id("packet-posted")
  record PacketPosted(
      @SkipsZero int ni,
      int tn,
      PacketKind packet,
      InterfaceId to,
      int tag,
      int size,
      int status,
      OpId op)
      implements NicFact {
    @Override
    public OpEvent.@Nullable Occurrence occurrence() {
      return switch (packet.purpose()) {
        case GREETING, GREETING_ANSWER -> OpEvent.GREETED.of(op);
        case REQUEST -> OpEvent.POSTED.of(op);
        case WRITE, READ, STATUS -> OpEvent.ANSWERED.of(op);
        case CONTROL -> null;
      };
    }
  }

  /** An untagged packet went into a receive buffer. */
  @Id("packet-arrived")
  record PacketArrived(@SkipsZero int ni, PacketKind packet, InterfaceId from, long posted, OpId op)
      implements NicFact, Detail {}

  /** A tagged receive now waits for a response. */
  @Id("receive-posted")
  record ReceivePosted(@SkipsZero int ni, int tn, InterfaceId from, int endpoint, int tag, OpId op)
      implements NicFact, Detail {}

  /**
   * The response that {@code cause} asked for used up the receive of {@code op}. If they differ, it
   * is a misdelivery.
   */
  @Id("receive-matched")
  record ReceiveMatched(
      @SkipsZero int ni,
      int tn,
      PacketKind packet,
      InterfaceId from,
      int tag,
      long posted,
      int status,
      OpId op,
      OpId cause)
      implements NicFact {
    @Override
    public OpEvent.Occurrence occurrence() {
      return OpEvent.MATCHED.of(op);
    }
  }

  /** The driver asked for a transaction's tagged receive to be cancelled. */
  @Id("cancel-requested")
  record CancelRequested(@SkipsZero int ni, int tn) implements NicFact {}

  /** A tagged receive was cancelled, or failed, with no response. */
  @Id("receive-withdrawn")
  record ReceiveWithdrawn(@SkipsZero int ni, int tn, int tag, int status, OpId op)
      implements NicFact {
    @Override
    public OpEvent.Occurrence occurrence() {
      return OpEvent.WITHDRAWN.of(op);
    }
  }
}
