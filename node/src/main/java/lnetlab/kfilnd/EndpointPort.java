package lnetlab.kfilnd;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Completion;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.PartsPort;
import lnetlab.lnd.Ports;

/** What an endpoint is told. */
interface EndpointPort extends PartPort {
  /** Makes an endpoint. */
  record Opening(Setup setup, int number) implements PartsPort.Maker {
    @Override
    public State make(Ports ports) {
      return new Endpoint(setup, number, ports);
    }
  }

  /**
   * An event that is to be handled again.
   *
   * @param changesAt the next time at which it could go differently just because time has passed
   */
  record Replay(
      int tn,
      TnState state,
      TnEvent event,
      int status,
      @NotHashed("it follows from the transaction and its peer") long changesAt) {}

  /** How things stood before a tick's replays. */
  record BeforeTick(List<Replay> replays, int buffers, FailLoc failLoc) {}

  /** Posts its receive buffers. */
  void start();

  /** The first half of an allocation that takes the MR key before the peer. */
  void reserveKey(int tn, LnetMessage message);

  /** Takes an MR key, and starts a transaction with it. */
  void openWithKey(TransactionPort.Opening opening);

  @OneWay
  void freeKey(int mrKey);

  /** Lets go of a received message. */
  void release(Completion.Share share, OpId op);

  /** Posts these receive buffers again, one bit each. */
  void repost(int buffers);

  void replayLater(Replay replay);

  /** Takes a transaction's event out of the queue. */
  void forget(int tn);

  /** Replays the queue. */
  void flush();

  /** The same, because the timer has fired. */
  void tick();

  void endTick(BeforeTick before);

  /** Something has happened that may change what a replay would do. */
  void wake();

  void describe();
}
