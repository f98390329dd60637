package lnetlab.rpc;

import java.util.List;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** A client's request, through all its attempts. */
final class ClientCall implements State {
  /** It moves on from the first and the last only once LNet has let go of its buffers. */
  enum Stage {
    WAITING,
    SENT,
    ENDING
  }

  final Opcode opcode;
  final Job job;
  final List<Rpc.Lock> locks;
  final Rpc.@Nullable Executed replay;

  Stage stage = Stage.WAITING;
  long xid;
  int timeout;
  int status;

  /** How often it has been made anew after a bad checksum, and when the next may go. */
  int redone;

  @PointInTime long notBefore = Time.NEVER;

  /** The latest attempt, if there was one. */
  @Nullable Rpc attempt;

  @PointInTime long sent = Time.NEVER;
  @PointInTime long deadline = Time.NEVER;

  /** Whether LNet still has the request itself. */
  boolean sending;

  /**
   * The parts of its bulk that are attached or in use, and those of a read that have not come, one
   * bit each.
   */
  int pagesHeld;

  long awaited;
  @Nullable BulkData data;
  @Nullable RpcReply reply;

  ClientCall(Opcode opcode, Job job, List<Rpc.Lock> locks, Rpc.@Nullable Executed replay) {
    this.opcode = opcode;
    this.job = job;
    this.locks = locks;
    this.replay = replay;
  }

  static ClientCall of(Job job) {
    return new ClientCall(job.opcode(), job, List.of(), null);
  }

  static ClientCall of(Opcode opcode) {
    return new ClientCall(opcode, Job.NONE, List.of(), null);
  }

  /**
   * Whether it belongs to the connection itself, and so goes out in any state and is never resent.
   */
  boolean isOfConnection() {
    return replay != null
        || opcode == Opcode.PING
        || opcode == Opcode.CONNECT
        || opcode == Opcode.DISCONNECT
        || opcode == Opcode.REPLAY_DONE;
  }

  boolean takesSlot() {
    return opcode.hasBulk() && replay == null;
  }
}
