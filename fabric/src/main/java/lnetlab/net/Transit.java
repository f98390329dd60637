package lnetlab.net;

import lnetlab.core.state.Hasher;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Action;
import org.jspecify.annotations.Nullable;

/** What a port is asked to do with a packet. */
public sealed interface Transit extends Action {
  Packet packet();

  /** Carries a packet that no fault has looked at yet. For the receiver's port. */
  record Send(Packet packet) implements Transit, Summarised {
    @Override
    public void summarise(Hasher hasher) {
      hasher.addTime(packet.posted());
    }
  }

  /** The receiver did not take the packet. For its own port. */
  record Refusal(Delivery.Arrival arrival, boolean unmatched) implements Transit {
    @Override
    public Packet packet() {
      return arrival.packet();
    }
  }

  /** Tries a refused packet again. For the receiver's port. */
  record Retry(Delivery.Arrival arrival) implements Transit {
    @Override
    public Packet packet() {
      return arrival.packet();
    }
  }

  /**
   * The receiver took the packet and answers a read with data, or has no such connection. For the
   * sender's port.
   */
  record Ack(Packet packet, int status, @Nullable Content data) implements Transit, Summarised {
    @Override
    public void summarise(Hasher hasher) {
      hasher.addTime(packet.posted());
    }
  }
}
