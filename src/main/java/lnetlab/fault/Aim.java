package lnetlab.fault;

import java.util.List;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.io.Units;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.PacketKind;
import lnetlab.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * Where and when chaos wants a fault. A stored seed depends on the order in which a kind throws the
 * dice.
 *
 * @param onOperation whether the fault can be tied to the operation, and not just to a time
 * @param node the node to strike, which has a part in that operation
 * @param peer a neighbour that it exchanges the operation's packets with
 * @param nids its NIDs that face that neighbour
 */
public record Aim(
    Dice dice,
    long at,
    long lasting,
    boolean onOperation,
    String op,
    StreamPlan stream,
    String node,
    String peer,
    List<Nid> nids) {
  Driver driver() {
    return Drivers.of(nids.get(0).net());
  }

  Timing instant() {
    return Timing.from(When.at(at));
  }

  Timing span() {
    return Timing.between(When.at(at), When.at(Math.min(Units.MAX_DURATION, at + lasting)));
  }

  /** For a fault that waits for something to pass. */
  Timing waiting() {
    return onOperation ? Timing.ALWAYS : instant();
  }

  PacketFilter packets() {
    return onOperation
        ? PacketFilter.of(op, packet())
        : new PacketFilter(null, List.of(node), List.of(peer), null);
  }

  private @Nullable PacketKind packet() {
    if (!driver().isBulk(stream.maxSize()) || dice.chance(0.15)) {
      return null;
    }
    return driver()
        .bulkPackets(
            stream.kind() == OpKind.GET || stream.kind() == OpKind.WRITE,
            stream.addressing().match())
        .map(bulk -> dice.chance(0.6) ? bulk.response() : bulk.request())
        .orElse(null);
  }
}
