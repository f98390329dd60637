package lnetlab.lnd;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Buffer;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * What a driver asks of its NIC's connections. A channel is one end of a connection. A command for
 * one that has broken does nothing, since a {@link ChannelEvent.Broken} is then on its way.
 */
public sealed interface ChannelCommand extends NicCommand {
  /** Begins or ceases to take greetings, each of which opens a channel. */
  record Listen(Transport transport, boolean on) implements ChannelCommand {}

  /** Opens a channel, whose first packet must be a greeting. */
  record Open(long channel, Nid peer, InterfaceId remote) implements ChannelCommand {}

  /**
   * Sends a packet, with the data of the buffer. An answer to a greeting that has a status refuses
   * the connection, and the NIC then closes the channel itself.
   */
  record Transmit(long channel, int lane, Packet packet, @Nullable Buffer buffer)
      implements ChannelCommand {}

  /** Lets one write on this connection, with the key as its tag, land in the buffer. */
  record Register(long channel, int context, int key, Buffer buffer) implements ChannelCommand {}

  /** Takes a key back at once, if no write has used it. */
  record Withdraw(long channel, int key) implements ChannelCommand {}

  /** Drops a channel with its packets and keys, and tries once to tell the other end. */
  record Close(long channel, @Nullable Packet farewell) implements ChannelCommand {}
}
