package lnetlab.scenario.fault;

import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.time.Hold;
import lnetlab.host.Software;
import lnetlab.kernel.HostFault;
import lnetlab.net.Degradation;
import lnetlab.net.PacketFault;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.net.Strike;
import org.jspecify.annotations.Nullable;

/**
 * What the fabric and the nodes must know of a fault.
 *
 * @param nodes the nodes that it acts on from inside, or that it powers off
 * @param inside what each of them is given
 * @param upgrades what each of them boots into afterwards, where that changes
 * @param rollout when each of them shuts down, if they take turns
 */
public record FaultPlan(
    int[] nodes,
    List<HostFault> inside,
    List<PacketFault> packetFaults,
    List<Partition> partitions,
    List<Degradation> degradations,
    Map<Integer, Software> upgrades,
    @Nullable Rollout rollout) {
  static final FaultPlan NOTHING = inside(new int[0]);

  static FaultPlan inside(int[] nodes, HostFault... faults) {
    return new FaultPlan(nodes, List.of(faults), List.of(), List.of(), List.of(), Map.of(), null);
  }

  static FaultPlan onPackets(PacketFault fault) {
    return new FaultPlan(
        new int[0], List.of(), List.of(fault), List.of(), List.of(), Map.of(), null);
  }

  FaultPlan cutting(Partition partition) {
    return new FaultPlan(
        nodes, inside, packetFaults, List.of(partition), degradations, upgrades, rollout);
  }

  FaultPlan degrading(Degradation degradation) {
    return new FaultPlan(
        nodes, inside, packetFaults, partitions, List.of(degradation), upgrades, rollout);
  }

  FaultPlan booting(Map<Integer, Software> software, @Nullable Rollout turns) {
    return new FaultPlan(nodes, inside, packetFaults, partitions, degradations, software, turns);
  }

  /** Whether it takes this interface's own link down, or makes it worse. */
  public boolean strikesLinkOf(InterfaceId id) {
    return degradations.stream().anyMatch(each -> each.links().contains(id))
        || inside.stream()
            .anyMatch(each -> each instanceof HostFault.LinkDown down && down.links().contains(id));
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
    if (!degradations.isEmpty()) {
      return eitherWay.test(degradations.get(0).links(), Side.EVERYWHERE);
    }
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
