package lnetlab.scenario.fault;

import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.time.Hold;
import lnetlab.host.Software;
import lnetlab.kernel.HostFault;
import lnetlab.net.PacketFault;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.net.Strike;

/**
 * What the fabric and the nodes must know of a fault.
 *
 * @param nodes the nodes that it acts on from inside, or that it powers off
 * @param inside what each of them is given
 * @param upgrades what each of them boots into afterwards, where that changes
 */
public record FaultPlan(
    int[] nodes,
    List<HostFault> inside,
    List<PacketFault> packetFaults,
    List<Partition> partitions,
    Map<Integer, Software> upgrades) {
  static final FaultPlan NOTHING = inside(new int[0]);

  static FaultPlan inside(int[] nodes, HostFault... faults) {
    return new FaultPlan(nodes, List.of(faults), List.of(), List.of(), Map.of());
  }

  static FaultPlan onPackets(PacketFault fault) {
    return new FaultPlan(new int[0], List.of(), List.of(fault), List.of(), Map.of());
  }

  FaultPlan cutting(Partition partition) {
    return new FaultPlan(nodes, inside, packetFaults, List.of(partition), upgrades);
  }

  /** How long it holds what it strikes. */
  public Hold hold() {
    for (PacketFault fault : packetFaults) {
      if (fault.strike() instanceof Strike.Delay delay) {
        return delay.hold();
      }
    }
    for (HostFault fault : inside) {
      if (fault instanceof HostFault.Preempt preempt) {
        return preempt.hold();
      }
    }
    return Hold.NONE;
  }

  /**
   * Whether it acts on the link between two interfaces, in either direction, or on one of its ends.
   */
  public boolean actsBetween(InterfaceId from, InterfaceId to) {
    return actsBetween(
        from.node(), to.node(), (one, other) -> one.contains(from) && other.contains(to));
  }

  /** The same for any link between two nodes. */
  public boolean actsBetween(int from, int to) {
    return actsBetween(from, to, (one, other) -> one.touches(from) && other.touches(to));
  }

  private boolean actsBetween(int from, int to, BiPredicate<Side, Side> joins) {
    BiPredicate<Side, Side> eitherWay = joins.or((one, other) -> joins.test(other, one));
    if (!partitions.isEmpty() || !packetFaults.isEmpty()) {
      return partitions.stream().anyMatch(cut -> eitherWay.test(cut.first(), cut.second()))
          || packetFaults.stream()
              .anyMatch(fault -> eitherWay.test(Side.of(fault.from()), Side.of(fault.to())));
    }
    for (HostFault fault : inside) {
      if (fault instanceof HostFault.ConnectionReset reset) {
        return eitherWay.test(reset.first(), reset.second());
      }
    }
    return IntStream.of(nodes).anyMatch(node -> node == from || node == to);
  }
}
