package lnetlab.net;

import lnetlab.core.state.Hasher;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Action;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import org.jspecify.annotations.Nullable;

/**
 * What the fabric hands to a node's NIC. Until then it is the fabric's, and outlives power-offs.
 */
public sealed interface Delivery extends Action {
  /** Whether this is an event that the node loses when its power goes. */
  static boolean diesWith(int node, Event event) {
    return event.lane() == node && !(event.action() instanceof Delivery);
  }

  /**
   * A packet reaches its receiver.
   *
   * @param delayed whether a fault held it, which leaves it one attempt to match
   * @param completion how long the receiver's completion is held
   */
  record Arrival(Packet packet, boolean delayed, Hold completion) implements Delivery, Summarised {
    @Override
    public void summarise(Hasher hasher) {
      hasher.addTime(packet.posted());
    }
  }

  /**
   * The sender learns what became of its packet.
   *
   * @param ni the position of the interface that posted it
   * @param data what a read fetched
   * @param completion how long the sender's completion is held
   */
  record Receipt(
      PacketKind kind,
      int ni,
      int boot,
      int context,
      int status,
      @Nullable Content data,
      Hold completion,
      @Nullable Segment segment)
      implements Delivery {}
}
