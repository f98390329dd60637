package lnetlab.kfilnd;

import lnetlab.hash.Hasher;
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
      implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher
          .add(tn, endpoint)
          .add(remote, size)
          .add(initiator ? 1 : 0, type.ordinal())
          .add(sessionKey, mrKey)
          .add(op);
    }
  }

  /** A transaction is about to take an event in this state. */
  record Handling(int tn, MessageType type, TnState state, TnEvent event, int status, OpId op)
      implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, status).add(type.ordinal() << 8 | state.ordinal(), event.ordinal()).add(op);
    }
  }

  /** A transaction moved to this state. */
  record Entered(int tn, TnState state) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, state.ordinal());
    }
  }

  /** A transaction's status and health are now these. */
  record StatusChanged(int tn, int status, Health health) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, status).add(health);
    }
  }

  /** A target took these from a bulk request, and LNet found it a buffer or did not. */
  record Answering(int tn, int endpoint, int sessionKey, int mrKey, boolean matched)
      implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, endpoint).add(sessionKey, mrKey).add(matched);
    }
  }

  /** The event waits in the endpoint's replay queue, for a hello or after -EAGAIN. */
  record ReplayQueued(int tn, boolean forHello) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn).add(forHello);
    }
  }

  /** A transaction's timer fired, and queued the work that delivers TIMEOUT. */
  record TimerFired(int tn) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn);
    }
  }

  /** A transaction ended. */
  record Freed(int tn, int status, Health health) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn, status).add(health);
    }
  }

  /** The state does not allow the event, so the node halts. A null state is a freed transaction. */
  record Lbug(int tn, @Nullable TnState state, TnEvent event, OpId op) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(tn).add(state).add(event).add(op);
    }
  }

  /** A received message was thrown away before LNet saw it. */
  record MessageDropped(int from, MessageType type, OpId op) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(from).add(type).add(op);
    }
  }

  /** A peer entry was made, in state NEW, or changed its state. */
  record PeerChanged(int remote, int sessionKey, PeerState state) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(remote, sessionKey).add(state);
    }
  }

  /** A peer entry took in a hello. */
  record HelloTaken(int remote, int sessionKey, int remoteSessionKey, int version, int endpoint)
      implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(remote, sessionKey).add(remoteSessionKey, version).add(endpoint);
    }
  }

  /** A peer entry was marked as deleted or, with {@code removed}, left the cache. */
  record PeerDeleted(int remote, int sessionKey, boolean removed) implements DriverFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(remote, sessionKey).add(removed);
    }
  }
}
