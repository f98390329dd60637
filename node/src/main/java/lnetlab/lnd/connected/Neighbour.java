package lnetlab.lnd.connected;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.state.State;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.LnetMessage;
import lnetlab.net.Packet;

/** A driver's state for one peer NI: its connection, and the messages that wait for one. */
public interface Neighbour extends State {
  /** The channel on which it is connected or connecting, or {@link Station#NO_CHANNEL}. */
  long channel();

  InterfaceId remote();

  void send(LnetMessage message, Station station, Effects out);

  /**
   * LNet has answered for a message that arrived, perhaps on a connection that has since closed.
   */
  void receive(int tn, LnetMessage message, Station station, Effects out);

  /** The peer asks for a connection, on a new channel. */
  void greeted(long channel, Packet greeting, Station station, Effects out);

  /** Takes an event of its own channel. */
  void take(ChannelEvent event, Station station, Effects out);

  /** When {@link #check} may next find something to do, or {@link Time#NEVER}. */
  long nextCheck(Station station);

  void check(Station station, Effects out);

  /** A fault may have cut the peer off, so the next keepalive could matter. */
  void suspect(Station station, Effects out);

  /** Breaks its connection, and says whether it had one. */
  boolean reset(Station station, Effects out);

  void shutDown(Station station, Effects out);

  DriverView.PeerView view();
}
