package lnetlab.lnd;

import lnetlab.core.state.State;
import lnetlab.net.Side;

/**
 * A driver on one interface. Each method takes one event, changes this part's own state and nothing
 * else, and appends effects. LNet hears back through {@link NodeEvent.Arrived}, {@link
 * NodeEvent.Sent} and {@link NodeEvent.Received}.
 */
public interface Lnd extends State {
  /** The interface has been added: at boot, or again after {@link #shutDown}. */
  default void start(Effects out) {}

  /** Sends a message, and in the end says {@link NodeEvent.Sent} once. */
  void send(LnetMessage message, Effects out);

  /** Moves the data of a message that arrived, and in the end says {@link NodeEvent.Received}. */
  void receive(int context, LnetMessage message, Effects out);

  /** The interface is being removed. Its messages must end, and it takes no new ones. */
  default void shutDown(Effects out) {}

  /** The interface's own link has gone down, or has come back. */
  default void linkChanged(boolean up, Effects out) {}

  /**
   * A fault resets its connections to these interfaces. It notes {@code FaultFired} if it had any.
   */
  default void reset(int fault, Side peers, Effects out) {}

  /** Its timeout has changed, since that is derived from LNet's parameters. */
  default void tune(Tunables tunables, Effects out) {}

  /** The NIC has taken a packet in, or is done with a post. */
  void complete(Completion completion, Effects out);

  /** These timers from {@link Effects#setTimer} are due, in the order of their keys. */
  default void fire(int[] timers, Effects out) {}

  /** A fault has begun or ended on the node, so what was futile may no longer be. */
  default void disturb(Effects out) {}

  /** Says what it holds, as rows of a {@link DriverView}. */
  default void describe(Effects out) {}

  /** Takes an event of the driver's own. */
  default void take(InterfaceEvent event, Effects out) {
    throw new IllegalArgumentException("the driver has no event " + event);
  }
}
