package lnetlab.lnd;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.state.State;
import lnetlab.net.Content;
import lnetlab.net.Side;

/**
 * A driver on one interface. It changes its own state, and reaches all else through its {@link
 * Ports}.
 */
public interface Lnd extends State {
  /** The interface has been added: at boot, or again after {@link #shutDown}. */
  default void start() {}

  /** Sends a message, and in the end says {@link LnetPort#sent} once. */
  void send(LnetMessage message);

  /** Moves the data of a message that arrived, and in the end says {@link LnetPort#received}. */
  void receive(int context, LnetMessage message);

  /** The interface is being removed. Its messages must end, and it takes no new ones. */
  default void shutDown() {}

  /** The interface's own link has gone down, or has come back. */
  default void linkChanged(boolean up) {}

  /**
   * A fault has begun to silence others. Only a driver that {@link Driver#keepsAlive} hears of it.
   */
  default void suspect(Outage outage) {}

  /**
   * A fault resets its connections to these interfaces. It notes {@code FaultFired} if it had any.
   */
  default void reset(int fault, Side peers) {}

  /** LNet takes this neighbour for dead, after a report from any interface. */
  default void peerDown(Nid peer) {}

  /** The neighbours to which it has a connection. */
  default List<Nid> connections() {
    return List.of();
  }

  /** A command has changed its settings. */
  default void tune(Tunables tunables) {}

  /** The NIC has taken a packet in, or is done with a post. */
  void complete(Completion completion);

  /** These timers from {@link NodePort#setTimer} are due, in the order of their keys. */
  default void fire(int[] timers) {}

  /** A fault has begun or ended on the node, so what was futile may no longer be. */
  default void disturb() {}

  /** Says what it holds, through {@link NodePort#show}. */
  default void describe() {}

  /** Answers {@link NodePort#readPayload}. */
  default void onPayload(int context, Content content) {
    throw new IllegalStateException("the driver asked for no payload");
  }

  /** A thread has passed a preempt point without a stall. */
  default void goOn(Work work) {
    throw new IllegalArgumentException("the driver has no work like " + work);
  }

  /** Work that was queued or preempted has its turn. */
  default void resume(Work work) {
    goOn(work);
  }
}
