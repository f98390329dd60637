package lnetlab.rpc;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;
import lnetlab.lnet.Destination;

/** The buffers of this layer. */
public sealed interface RpcBuffer extends Buffer {
  @Override
  default int size() {
    return Rpc.SIZE;
  }

  /** Holds a request of the import of that target. */
  record Request(OpId op, Rpc rpc) implements RpcBuffer {}

  /** Takes the replies to a request or a callback. */
  record ReplySink(OpId op, int target, long xid, boolean ofCallback) implements RpcBuffer {}

  /**
   * One message's part of a client's pages. A thread's have the complement of its number as their
   * stream.
   */
  record Pages(OpId op, int size, int target, long xid, int stream, int part)
      implements RpcBuffer {}

  /** Takes a request. Its bulk and its reply use the same two NIDs. */
  record Arrival(OpId op, Nid peer, Nid local) implements RpcBuffer {
    Destination back(int portal, long matchBits) {
      return new Destination(peer, local, portal, matchBits, 0);
    }
  }

  /** Holds a reply. */
  record Reply(OpId op, RpcReply reply) implements RpcBuffer {}

  /** One message's part of the bulk of the server's request with this number. */
  record Bulk(OpId op, int size, int request, int part) implements RpcBuffer {}
}
