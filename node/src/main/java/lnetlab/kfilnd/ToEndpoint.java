package lnetlab.kfilnd;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.EndpointPart;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.ReceiveBuffers;

/** What an endpoint is told. */
sealed interface ToEndpoint extends EndpointPart.Event {
  /** Makes the endpoint, which posts its receive buffers. */
  record Start(Setup setup, int number) implements ToEndpoint, EndpointPart.Opening {
    @Override
    public EndpointPart open() {
      return new Endpoint(setup, number);
    }
  }

  /** The first half of an allocation that takes the MR key before the peer. */
  record ReserveKey(int tn, LnetMessage message) implements ToEndpoint {}

  /** Starts a transaction, with an MR key if it needs one and has none. */
  record Open(ToTransaction.Start start) implements ToEndpoint {}

  /** Frees a transaction and its MR key. */
  record Free(int tn, int mrKey) implements ToEndpoint {}

  /** Lets go of a received message. */
  record Release(ReceiveBuffers.Share share, OpId op) implements ToEndpoint {}

  /**
   * Queues an event to be handled again.
   *
   * @param changesAt the next time at which it could go differently just because time has passed
   */
  record Replay(
      int tn,
      TnState state,
      TnEvent event,
      int status,
      @NotHashed("it follows from the transaction and its peer") long changesAt)
      implements ToEndpoint {}

  /** Takes a transaction's event out of the queue. */
  record Forget(int tn) implements ToEndpoint {}

  /** Posts these receive buffers again, one bit each. */
  record Repost(int buffers) implements ToEndpoint {}

  /** A tick's replays are done, and this is how things stood before them. */
  record TickEnded(List<Replay> replays, int buffers, FailLoc failLoc) implements ToEndpoint {}

  /** The events that need no words. */
  enum Signal implements ToEndpoint {
    /** Replays the queue, after a completion. */
    FLUSH,
    /** Replays it because the timer has fired. */
    TICK,
    /** Something has happened that may change what a replay would do. */
    WAKE,
    DESCRIBE
  }
}
