package lnetlab.fault;

import java.util.List;
import java.util.Map;
import lnetlab.host.Software;
import lnetlab.kernel.HostFault;
import lnetlab.net.PacketFault;
import lnetlab.net.Partition;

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
}
