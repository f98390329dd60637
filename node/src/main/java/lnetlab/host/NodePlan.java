package lnetlab.host;

import java.util.List;
import lnetlab.files.FileSettings;
import lnetlab.hash.Constant;
import lnetlab.kernel.HostFault;
import lnetlab.kfilnd.Driver;
import lnetlab.link.Links;
import lnetlab.lnet.LnetSettings;
import lnetlab.lnet.MatchEntry;
import lnetlab.memory.MemoryPlan;
import lnetlab.workload.Payload;
import lnetlab.workload.StreamPlan;
import org.jspecify.annotations.Nullable;

/**
 * All that one node needs to know of a scenario.
 *
 * @param workDelay how long the host takes to get to a completion or to queued work
 * @param cancelDelay how long a cancel takes to have effect
 * @param buffers the buffers that the scenario posts on it by name of portal and match bits
 * @param memory its processes, if it has any
 */
public record NodePlan(
    int node,
    long seed,
    Driver driver,
    int endpoints,
    LnetSettings lnet,
    Links links,
    long workDelay,
    long cancelDelay,
    Payload payload,
    FileSettings files,
    List<MatchEntry> buffers,
    List<StreamPlan> streams,
    List<HostFault> faults,
    @Nullable MemoryPlan memory)
    implements Constant {
  /** The same node with other software. */
  public NodePlan running(Driver other, LnetSettings otherLnet) {
    return new NodePlan(
        node,
        seed,
        other,
        endpoints,
        otherLnet,
        links,
        workDelay,
        cancelDelay,
        payload,
        files,
        buffers,
        streams,
        faults,
        memory);
  }

  public NodePlan withFaults(List<HostFault> otherFaults) {
    return new NodePlan(
        node,
        seed,
        driver,
        endpoints,
        lnet,
        links,
        workDelay,
        cancelDelay,
        payload,
        files,
        buffers,
        streams,
        otherFaults,
        memory);
  }
}
