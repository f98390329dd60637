package lnetlab.rpc;

import lnetlab.core.address.OpId;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** A request that a server has taken, until it replies or gives up. */
final class ServedRequest implements State {
  /** Where it is. One that is held waits for a lock, or for its turn in a recovery. */
  enum Stage {
    QUEUED,
    HELD,
    BULK,
    DISK
  }

  final int number;
  final RpcBuffer.Arrival came;
  final Rpc rpc;

  /** Of the export that it came under, which may have been replaced since. */
  final int handle;

  @PointInTime final long arrival;
  @PointInTime long deadline;

  /** When it next needs an early reply. */
  @PointInTime long pleadAt = Time.NEVER;

  long replyBits;
  Stage stage = Stage.QUEUED;

  @Nullable BulkData data;

  /** How many messages of its bulk have not ended. */
  int partsLeft;

  @PointInTime long bulkBegan = Time.NEVER;
  @PointInTime long bulkCheck = Time.NEVER;
  boolean failed;
  Rpc.@Nullable Executed executed;

  ServedRequest(int number, RpcBuffer.Arrival came, Rpc rpc, int handle, long arrival) {
    this.number = number;
    this.came = came;
    this.rpc = rpc;
    this.handle = handle;
    this.arrival = arrival;
    deadline = arrival + rpc.timeout() * Time.SECOND;
    replyBits = rpc.replyBits();
  }

  OpId op() {
    return came.op();
  }
}
