package lnetlab.kfilnd;

import lnetlab.hash.Id;
import lnetlab.history.Fact;
import lnetlab.kernel.Health;
import lnetlab.packet.OpId;
import org.jspecify.annotations.Nullable;

/**
 * What the driver did. {@code tn} is a transaction's number on its node, which is reused once it is
 * freed. A peer entry is named by the remote node and the local session key.
 */
public sealed interface DriverFact extends Fact {
  /** A transaction has its peer and, if it is a bulk initiator, its key. */
  @Id("allocated")
  record Allocated(
      int tn,
      int endpoint,
      int remote,
      boolean initiator,
      MessageType type,
      int sessionKey,
      int mrKey,
      int size,
      OpId op)
      implements DriverFact {}

  /** A transaction is about to take an event in this state. */
  @Id("handling")
  record Handling(int tn, MessageType type, TnState state, TnEvent event, int status, OpId op)
      implements DriverFact {}

  /** A transaction moved to this state. */
  @Id("entered")
  record Entered(int tn, TnState state) implements DriverFact {}

  /** A transaction's status and health are now these. */
  @Id("status-changed")
  record StatusChanged(int tn, int status, Health health) implements DriverFact {}

  /** A target took these from a bulk request, and LNet found it a buffer or did not. */
  @Id("answering")
  record Answering(int tn, int endpoint, int sessionKey, int mrKey, boolean matched)
      implements DriverFact {}

  /** The event waits in the endpoint's replay queue, for a hello or after -EAGAIN. */
  @Id("replay-queued")
  record ReplayQueued(int tn, boolean forHello) implements DriverFact {}

  /** A transaction's timer fired, and queued the work that delivers TIMEOUT. */
  @Id("timer-fired")
  record TimerFired(int tn) implements DriverFact {}

  /** A transaction ended. */
  @Id("freed")
  record Freed(int tn, int status, Health health) implements DriverFact {}

  /** The state does not allow the event, so the node halts. A null state is a freed transaction. */
  @Id("lbug")
  record Lbug(int tn, @Nullable TnState state, TnEvent event, OpId op) implements DriverFact {}

  /** A received message was thrown away before LNet saw it. */
  @Id("message-dropped")
  record MessageDropped(int from, MessageType type, OpId op) implements DriverFact {}

  /** A peer entry was made, in state NEW, or changed its state. */
  @Id("peer-changed")
  record PeerChanged(int remote, int sessionKey, PeerState state) implements DriverFact {}

  /** A peer entry took in a hello. */
  @Id("hello-taken")
  record HelloTaken(int remote, int sessionKey, int remoteSessionKey, int version, int endpoint)
      implements DriverFact {}

  /** A peer entry was marked as deleted or, with {@code removed}, left the cache. */
  @Id("peer-deleted")
  record PeerDeleted(int remote, int sessionKey, boolean removed) implements DriverFact {}
}
