package lnetlab.rpc;

import lnetlab.app.workload.OpKind;
import lnetlab.core.address.OpId;

/**
 * An operation of file I/O.
 *
 * @param stream its index in the workload, or the complement of the thread that does direct I/O
 */
record Job(int stream, OpId op, OpKind kind, Rpc.Extent extent) {
  /** What the layer does for itself. */
  static final Job NONE = new Job(0, OpId.NONE, OpKind.PING, Rpc.Extent.NONE);

  Opcode opcode() {
    return kind == OpKind.FSYNC ? Opcode.SYNC : kind == OpKind.WRITE ? Opcode.WRITE : Opcode.READ;
  }
}
