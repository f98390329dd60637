package lnetlab.kfilnd;

import java.util.function.Function;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Detail;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.kernel.Health;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import lnetlab.lnd.Tag;
import org.jspecify.annotations.Nullable;

/**
 * What the driver did. {@code tn} is a transaction's number on its interface, which is reused once
 * it is freed. A peer entry is named by the remote interface and the local session key.
 */
public sealed interface KfilndFact extends DriverFact {
  /** A transaction has its peer and, if it is a bulk initiator, its key. */
  @Id("allocated")
  record Allocated(
      @SkipsZero int ni,
      int tn,
      int endpoint,
      InterfaceId remote,
      boolean initiator,
      MessageType type,
      int sessionKey,
      int mrKey,
      int size,
      OpId op)
      implements KfilndFact, Begun, Detail {
    @Override
    public String title() {
      return type.name();
    }

    @Override
    public boolean isHandshake() {
      return type.isHello();
    }

    @Override
    public boolean isBulk() {
      return type.isBulk();
    }
  }

  /** A transaction is about to take an event in this state. */
  @Id("handling")
  record Handling(
      @SkipsZero int ni,
      int tn,
      MessageType type,
      TnState state,
      TnEvent event,
      int status,
      OpId op)
      implements KfilndFact, Transition, Detail {
    @Override
    public boolean isUnusual() {
      return switch (event) {
        case TX_FAIL, TAG_RX_FAIL, TAG_RX_CANCEL, TIMEOUT -> type.isBulk();
        case TAG_RX_OK ->
            state != TnState.WAIT_TAG_COMP && (state != TnState.WAIT_COMP || status != 0);
        default -> false;
      };
    }

    @Override
    public OpEvent.@Nullable Occurrence occurrence() {
      return switch (event) {
        case TX_OK -> type.isHello() ? null : OpEvent.ACKNOWLEDGED.of(op);
        case RX_OK -> OpEvent.RECEIVED.of(op);
        case TIMEOUT -> OpEvent.TIMED_OUT.of(op);
        case TX_FAIL, TAG_RX_FAIL, TAG_TX_FAIL -> OpEvent.FAILED.of(op);
        default -> null;
      };
    }

    @Override
    public @Nullable String words(Wording wording) {
      if (!wording.follows(op)) {
        return null;
      }
      return switch (event) {
        case TIMEOUT -> wording.name(op) + " times out";
        case TX_FAIL, TAG_RX_FAIL ->
            wording.name(op) + " takes " + event + " " + Errno.describe(status) + " in " + state;
        case TAG_RX_OK ->
            state == TnState.WAIT_TAG_COMP
                ? null
                : wording.name(op) + " takes TAG_RX_OK with status " + status + " in " + state;
        default -> null;
      };
    }
  }

  /** A transaction moved to this state. */
  @Id("entered")
  record Entered(@SkipsZero int ni, int tn, TnState state) implements KfilndFact, Detail {}

  /** A bulk transfer has timed out, and the cancel of its receive is under way. */
  @Id("bulk-timed-out")
  record TimedOut(@SkipsZero int ni, int tn) implements KfilndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.TIMEOUT;
    }
  }

  /** A transaction has a new status and health. */
  @Id("status-changed")
  record StatusChanged(@SkipsZero int ni, int tn, int status, Health health)
      implements KfilndFact {}

  /** A target took these keys from a bulk request, and LNet found it a buffer or did not. */
  @Id("answering")
  record Answering(
      @SkipsZero int ni, int tn, int endpoint, int sessionKey, int mrKey, boolean matched)
      implements KfilndFact, Answered, Detail {}

  /** An event waits to be replayed, for a hello or after -EAGAIN. */
  @Id("replay-queued")
  record ReplayQueued(@SkipsZero int ni, int tn, TnState state, TnEvent event, boolean forHello)
      implements KfilndFact, Retried {}

  /** A transaction's timer fired, and queued the work that delivers TIMEOUT. */
  @Id("timer-fired")
  record TimerFired(@SkipsZero int ni, int tn) implements KfilndFact {}

  /** A transaction ended. */
  @Id("freed")
  record Freed(@SkipsZero int ni, int tn, int status, Health health)
      implements KfilndFact, Ended, Detail {}

  /** The state does not allow the event, so the node halts. A null state is a freed transaction. */
  @Id("lbug")
  record Lbug(@SkipsZero int ni, int tn, @Nullable TnState state, TnEvent event, OpId op)
      implements KfilndFact, Broken {
    @Override
    public String kind() {
      return "lbug";
    }

    @Override
    public String message(String node, Function<OpId, String> names) {
      return node
          + " halted: "
          + event
          + " reached "
          + (state == null
              ? "a transaction that was already freed"
              : "the transaction of " + names.apply(op) + " in " + state);
    }

    @Override
    public String words(Wording wording) {
      return "LBUG: "
          + (state == null ? "a freed transaction" : state)
          + " does not allow "
          + event;
    }
  }

  /** A received message was thrown away before LNet saw it. */
  @Id("message-dropped")
  record MessageDropped(@SkipsZero int ni, InterfaceId from, MessageType type, OpId op)
      implements KfilndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.DROPPED_MESSAGE;
    }
  }

  /** A peer entry was made, in state NEW, or changed its state. */
  @Id("peer-changed")
  record PeerChanged(@SkipsZero int ni, InterfaceId remote, int sessionKey, PeerState state)
      implements KfilndFact, Countable {
    @Override
    public @Nullable Counted counted() {
      return state == PeerState.NEW ? Counted.PEER_CREATED : null;
    }
  }

  /** A peer entry took in a hello. */
  @Id("hello-taken")
  record HelloTaken(
      @SkipsZero int ni,
      InterfaceId remote,
      int sessionKey,
      int remoteSessionKey,
      int version,
      int endpoint)
      implements KfilndFact {}

  /** A peer entry was marked as deleted or, with {@code removed}, left the cache. */
  @Id("peer-deleted")
  record PeerDeleted(@SkipsZero int ni, InterfaceId remote, int sessionKey, boolean removed)
      implements KfilndFact, Countable {
    @Override
    public @Nullable Counted counted() {
      return removed ? Counted.PEER_DELETED : null;
    }

    @Override
    public @Nullable String words(Wording wording) {
      return removed && wording.toldOfTag(remote, tag -> Tag.sessionKey(tag) == sessionKey)
          ? "the entry for "
              + wording.name(remote)
              + " with session key "
              + sessionKey
              + " leaves the peer cache"
          : null;
    }
  }
}
