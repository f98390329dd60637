package lnetlab.lnd;

import java.util.Arrays;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.time.Action;

/**
 * Tells a node that a fault has begun to silence others. Idle connections send no keepalives until
 * then, since each would have been answered and changed nothing.
 *
 * @param nodes those that it silences, in order, or none if it could be any
 */
public record Outage(int[] nodes) implements Action {
  public boolean touches(InterfaceId remote) {
    return nodes.length == 0 || Arrays.binarySearch(nodes, remote.node()) >= 0;
  }
}
