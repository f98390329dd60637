package lnetlab.lnd;

import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Constant;
import lnetlab.release.Build;

/**
 * All that a driver knows when it starts on an interface.
 *
 * @param boot how often the node has been powered off before
 * @param workDelay how long the host takes to get to a completion or to queued work
 */
public record InterfacePlan(
    InterfaceId id,
    Directory directory,
    Build build,
    Tunables tunables,
    int endpoints,
    long seed,
    int boot,
    long workDelay)
    implements Constant {
  public InterfacePlan with(Tunables other) {
    return new InterfacePlan(id, directory, build, other, endpoints, seed, boot, workDelay);
  }

  public Nid nid() {
    return directory.nidOf(id);
  }

  /** The interface's position on its node, as facts give it. */
  public int ni() {
    return id.index();
  }
}
