package lnetlab.rpc;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/**
 * What becomes of requests, imports and exports. A target goes by the number of its first server.
 */
public sealed interface RpcFact extends Fact {
  /** Why a client stopped waiting. */
  enum Expiry {
    SLOW_REPLY,
    SENT_DELAY,
    NETWORK_ERROR
  }

  /** Why a server gave a bulk up. */
  enum BulkEnd {
    TIMEOUT,
    NETWORK_ERROR,
    RECONNECT,
    EVICTION
  }

  /** Why a server left a request unanswered. */
  enum Silence {
    OLD_CONNECTION,
    ANSWERED,
    DUPLICATE,
    PAST_DEADLINE
  }

  /** The timer that evicted a client. */
  enum Timer {
    PING,
    LOCK_CALLBACK,
    RECOVERY
  }

  int target();

  /** An import entered a state. Its connects go to {@code peer}. */
  @Id("import-state")
  record StateEntered(int target, ImportState state, Nid peer) implements RpcFact {}

  /** A request had no reply by its deadline, or could not be sent. */
  @Id("rpc-expired")
  record Expired(
      int target, OpId op, Opcode opcode, long xid, Nid peer, Expiry why, long sent, long deadline)
      implements RpcFact {}

  /** A server answered that it has no export for the client, or no such target. */
  @Id("rpc-refused")
  record Refused(int target, OpId op, Opcode opcode, Nid peer, int status) implements RpcFact {}

  /** A server asked for more time, up to so many seconds in all. */
  @Id("early-reply")
  record EarlyReply(int target, OpId op, int seconds) implements RpcFact {}

  /** A server left a request unanswered. */
  @Id("rpc-dropped")
  record Unanswered(int target, OpId op, Silence why) implements RpcFact {}

  /** A server gave a bulk up. */
  @Id("bulk-failed")
  record BulkFailed(
      int target,
      OpId op,
      Opcode opcode,
      long xid,
      ClientId client,
      Nid peer,
      BulkEnd why,
      int seconds)
      implements RpcFact {}

  /** A client has a new export, which is on disk at once. */
  @Id("export-added")
  record ExportAdded(int target, ClientId client, int handle) implements RpcFact {}

  /** A client has given up its export, since it is idle. */
  @Id("export-left")
  record ExportLeft(int target, ClientId client) implements RpcFact {}

  /** A client came back to its export. */
  @Id("export-reconnected")
  record Reconnected(int target, ClientId client, Nid peer) implements RpcFact {}

  /** A server asked a client to give up its lock on a file, for {@code op}. */
  @Id("lock-called-back")
  record CalledBack(int target, OpId op, ClientId client, int file, int allowed)
      implements RpcFact {}

  /**
   * A server destroyed a client's export.
   *
   * @param since when the timer began, which allowed so many seconds
   * @param answered whether the client had answered the callback, or had reconnected for recovery
   */
  @Id("evicted")
  record Evicted(
      int target, ClientId client, Nid peer, Timer timer, long since, int allowed, boolean answered)
      implements RpcFact {}

  /**
   * An evicted client threw away a write that had succeeded. If it was not dirty, the server had
   * lost it.
   */
  @Id("write-discarded")
  record Discarded(int target, OpId op, int file, int size, boolean dirty) implements RpcFact {}

  /** A server asked for a target's disk. */
  @Id("mount-requested")
  record MountRequested(int target) implements RpcFact {}

  /** A server has mounted a target, and waits for so many clients. */
  @Id("target-mounted")
  record TargetMounted(int target, int clients) implements RpcFact {}

  /** The first client has connected to a target that is recovering. */
  @Id("recovery-began")
  record RecoveryBegan(int target, int clients, int window) implements RpcFact {}

  /** The target takes new requests again. */
  @Id("recovery-ended")
  record RecoveryEnded(int target, int recovered, int evicted, int seconds) implements RpcFact {}

  /** All transactions up to this one are on disk. */
  @Id("committed")
  record Committed(int target, long transno) implements RpcFact {}
}
