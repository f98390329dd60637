package lnetlab.lnd;

import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Detail;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.kernel.Health;
import org.jspecify.annotations.Nullable;

/** The beginning and the end of one message in a driver that has no facts of its own for them. */
public sealed interface TransferFact extends DriverFact, Detail {
  /** The driver took a message from LNet, or from a connection. */
  @Id("transfer-began")
  record Began(
      @SkipsZero int ni,
      int tn,
      Nid peer,
      InterfaceId remote,
      boolean initiator,
      String title,
      int size,
      boolean isBulk,
      OpId op)
      implements TransferFact, Begun {
    @Override
    public boolean isHandshake() {
      return false;
    }

    @Override
    public OpEvent.@Nullable Occurrence occurrence() {
      return initiator ? null : OpEvent.RECEIVED.of(op);
    }
  }

  /**
   * The other NIC has a message's request. It is noted only where that does not end the message.
   */
  @Id("transfer-acknowledged")
  record Acknowledged(@SkipsZero int ni, int tn, OpId op) implements TransferFact {
    @Override
    public OpEvent.Occurrence occurrence() {
      return OpEvent.ACKNOWLEDGED.of(op);
    }
  }

  /** The driver gave a message back to LNet. */
  @Id("transfer-ended")
  record Finished(@SkipsZero int ni, int tn, int status, Health health, OpId op)
      implements TransferFact, Ended {
    @Override
    public OpEvent.@Nullable Occurrence occurrence() {
      return status == 0 ? null : OpEvent.FAILED.of(op);
    }

    @Override
    public @Nullable String words(Wording wording) {
      return status == 0 || !wording.follows(op)
          ? null
          : "the driver ends a message of "
              + wording.name(op)
              + " with "
              + Errno.describe(status)
              + " and health "
              + health;
    }
  }
}
