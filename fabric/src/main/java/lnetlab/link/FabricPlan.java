package lnetlab.link;

import java.util.List;
import lnetlab.hash.Constant;

/** All that the fabric needs to know of a scenario. */
public record FabricPlan(
    long seed, Links links, List<PacketFault> packetFaults, List<Partition> partitions)
    implements Constant {}
