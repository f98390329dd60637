package lnetlab.scenario.fault;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.io.Units;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.PacketKind;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * Where and when chaos wants a fault.
 *
 * @param at a time at which the operation is under way, or is about to be
 * @param passage how long it takes at most, in a healthy run, until its packets have crossed the
 *     link
 * @param onOperation whether the fault can be tied to the operation, and not just to a time
 * @param node the node to strike, which has a part in that operation
 * @param peer a neighbour that it exchanges the operation's packets with
 * @param nids its NIDs that face that neighbour
 * @param switches those that have one of these NIDs
 */
public record ChaosTarget(
    Dice dice,
    long at,
    long lasting,
    long passage,
    boolean onOperation,
    String op,
    Transfer transfer,
    String node,
    String peer,
    List<Nid> nids,
    List<String> switches) {
  /**
   * How the operation's data crosses that link.
   *
   * @param begunByNode whether the node begins the transfer, and not its peer
   * @param first whether it is the first thing that the operation sends
   * @param bulk its packets, unless it is one plain message
   */
  public record Transfer(boolean begunByNode, boolean first, Driver.@Nullable BulkPackets bulk) {}

  Driver driver() {
    return Drivers.of(nids.get(0).net());
  }

  /** An instant by which the operation has made its connections. */
  Timing onceConnected() {
    return Timing.from(
        When.at(Math.min(Units.MAX_DURATION, at + dice.between(passage / 2, passage))));
  }

  /** It lasts at least until the operation has come to the link. */
  Timing span() {
    return Timing.between(
        When.at(at), When.at(Math.min(Units.MAX_DURATION, at + Math.max(lasting, passage))));
  }

  /** For a fault that waits for something to pass. */
  Timing waiting() {
    return onOperation ? Timing.ALWAYS : Timing.from(When.at(at));
  }

  PacketFilter packets() {
    return onOperation
        ? PacketFilter.of(op, packet())
        : new PacketFilter(null, List.of(node), List.of(peer), null);
  }

  private @Nullable PacketKind packet() {
    Driver.BulkPackets bulk = transfer.bulk();
    if (bulk == null || dice.chance(0.15)) {
      return null;
    }
    return dice.chance(0.6) ? bulk.response() : bulk.request();
  }
}
