package lnetlab.lnd;

import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/** What the NIC tells the host. */
public sealed interface Completion extends Work
    permits Completion.Done, Completion.Received, ChannelEvent {
  /** How a post ended. */
  enum Kind {
    SEND,
    TAGGED_SEND,
    TAGGED_RECEIVE,
    RECEIVE_FAILED,
    RECEIVE_CANCELLED
  }

  /** The post that the driver named with this context is done, or {@code fail_loc} pretends so. */
  record Done(Kind kind, int context, int status, boolean injected) implements Completion {}

  /** A message's share of a receive buffer. The last one has all the rest, so the shares add up. */
  record Share(int buffer, int bytes) {}

  /** An untagged packet has come, with its place in a receive buffer if the endpoint has any. */
  record Received(Packet packet, @Nullable Share share) implements Completion {}
}
