package lnetlab.net;

import java.util.List;
import lnetlab.core.state.Constant;

/** All that the fabric needs to know of a scenario. */
public record FabricPlan(
    long seed,
    Links links,
    List<PacketFault> packetFaults,
    List<Partition> partitions,
    List<Degradation> degradations)
    implements Constant {
  /** Whether all links are alike, and no fault lies on any. */
  public boolean isPlain() {
    return packetFaults.isEmpty()
        && partitions.isEmpty()
        && degradations.isEmpty()
        && links.specials().isEmpty();
  }
}
