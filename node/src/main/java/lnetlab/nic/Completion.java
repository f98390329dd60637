package lnetlab.nic;

import lnetlab.hash.Hasher;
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

  /** The post that the driver named with this context is done. */
  record Done(Kind kind, int context, int status) implements Completion {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(kind).add(context, status);
    }
  }

  /** An untagged message is in a receive buffer. */
  record Received(Packet packet) implements Completion {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(packet);
    }
  }
}
