package lnetlab.lnd.connected;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.state.State;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.LnetMessage;
import lnetlab.net.Packet;

/** A driver's state for one peer NI: its connection, and the messages that wait for one. */
public interface PeerConnection extends State {
  /** The channel on which it is connected or connecting, or {@link LndContext#NO_CHANNEL}. */
  long channel();

  InterfaceId remote();

  void send(LnetMessage message, LndContext context);

  /**
   * LNet has answered for a message that arrived, perhaps on a connection that has since closed.
   */
  void receive(int tn, LnetMessage message, LndContext context);

  /** The peer asks for a connection, on a new channel. */
  void greeted(long channel, Packet greeting, LndContext context);

  /** Takes an event of its own channel. */
  void take(ChannelEvent event, LndContext context);

  /** Works out when {@link #check} may next find something to do, or {@link Time#NEVER}. */
  long planCheck(LndContext context);

  /** What that last gave. */
  long plannedCheck();

  void check(LndContext context);

  /** A fault may have cut the peer off, so the next keepalive could matter. */
  void suspect(LndContext context);

  /** LNet takes the peer for dead. */
  default void peerDown(LndContext context) {}

  /** Breaks its connection, and says whether it had one. */
  boolean reset(LndContext context);

  void shutDown(LndContext context);

  DriverView.PeerView view();
}
