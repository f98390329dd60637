package lnetlab.rpc;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Action;

/**
 * The events of this layer. Those about a target's disk and its moves come from outside the node.
 */
public sealed interface RpcAction extends Action {
  /** A thread that stalled goes on with the request of this number. */
  record Resumed(int request, RpcPreemptPoint point) implements RpcAction {}

  /** The disk has written a block, or has read one and found the data of {@code owner}. */
  record DiskDone(int request, OpId owner) implements RpcAction {}

  /** A client that has an export on disk. */
  record Known(ClientId client, int handle) {}

  /** The node should mount the target, if no other has it. */
  record TakeOver(int target) implements RpcAction {}

  /** The target is this node's now. */
  record Mounted(int target, int instance, long committed, List<Known> clients)
      implements RpcAction {}

  /** The MGS tells a client where a target has been mounted. */
  record Moved(int target, int instance, int server) implements RpcAction {}
}
