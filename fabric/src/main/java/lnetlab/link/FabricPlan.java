package lnetlab.link;

import java.util.List;

/** All that the fabric needs to know of a scenario. */
public record FabricPlan(
    long seed, Links links, List<PacketFault> packetFaults, List<Partition> partitions) {}
