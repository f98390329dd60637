package lnetlab.lnd;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Buffer;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * What a driver asks of its interface's NIC, which answers with a {@link Completion}. A channel is
 * one end of a connection. A call for one that has broken does nothing, since a {@link
 * ChannelEvent.Broken} is then on its way.
 */
public interface NicPort extends PartPort {
  /** Posts a packet. A write takes its data from the buffer, and a read puts it there. */
  void post(Packet packet, @Nullable Buffer buffer);

  void postReceive(TaggedReceive receive);

  /** Starts to cancel a tagged receive, if it is still posted. A packet can yet beat the cancel. */
  void cancel(int context);

  /** Gives an endpoint its receive buffers. Without any, it takes every packet. */
  void provideBuffers(int endpoint, int size);

  /** Posts one of those again, once it is empty. */
  void repostBuffer(int endpoint, int buffer);

  /** Begins or ceases to take greetings, each of which opens a channel. */
  void listen(Transport transport, boolean on);

  /**
   * Opens a channel, whose first packet must be a greeting.
   *
   * @param addressTimeout how long that may go unacknowledged before the address counts as dead
   */
  void open(long channel, Nid peer, InterfaceId remote, long addressTimeout);

  /**
   * Sends a packet, with the data of the buffer. An answer to a greeting that has a status refuses
   * the connection, and the NIC then closes the channel itself.
   */
  void transmit(long channel, int lane, Packet packet, @Nullable Buffer buffer);

  /** Lets one write on this connection, with the key as its tag, land in the buffer. */
  void register(long channel, int context, int key, Buffer buffer);

  /** Takes a key back at once, if no write has used it. */
  void withdraw(long channel, int key);

  /** Drops a channel with its packets and keys, and tries once to tell the other end. */
  void close(long channel, @Nullable Packet farewell);
}
