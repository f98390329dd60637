package lnetlab.nic;

import lnetlab.packet.Packet;
import lnetlab.time.Action;

/** What the NIC tells the host. */
public sealed interface Completion extends Action {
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

  /** An untagged message is in a receive buffer. */
  record Received(Packet packet, ReceiveBuffers.Share share) implements Completion {}
}
