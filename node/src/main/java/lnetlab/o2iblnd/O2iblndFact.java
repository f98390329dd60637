package lnetlab.o2iblnd;

import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.kernel.Health;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import org.jspecify.annotations.Nullable;

/** What o2iblnd did, beyond beginning and ending messages. */
public sealed interface O2iblndFact extends DriverFact {
  /** How a connect can fail, and what the messages that waited for it end with. */
  enum Failure {
    NO_ADDRESS(Errno.EHOSTUNREACH, Health.NETWORK_TIMEOUT),
    NO_LISTENER(Errno.EHOSTUNREACH, Health.NETWORK_TIMEOUT),
    REJECTED(Errno.ECONNREFUSED, Health.REMOTE_DROPPED),
    UNANSWERED(Errno.ENETDOWN, Health.LOCAL_DROPPED);

    final Errno errno;
    final Health health;

    Failure(Errno errno, Health health) {
      this.errno = errno;
      this.health = health;
    }

    /** What it means that the NIC broke a channel, with this status, before it was answered. */
    static Failure of(int status) {
      if (status == Errno.EHOSTUNREACH.status()) {
        return NO_ADDRESS;
      }
      return status == Errno.ECONNREFUSED.status()
          ? NO_LISTENER
          : status == Errno.ECONNRESET.status() ? REJECTED : UNANSWERED;
    }
  }

  /** A connection is established. */
  @Id("o2iblnd-connected")
  record Connected(@SkipsZero int ni, Nid peer, boolean active) implements O2iblndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.PEER_CREATED;
    }
  }

  /** A peer's connect crossed the node's own, which refused it or at last gave way. */
  @Id("o2iblnd-raced")
  record Raced(@SkipsZero int ni, Nid peer, boolean gaveWay) implements O2iblndFact {}

  /** A peer's connect named a new incarnation. */
  @Id("o2iblnd-stale")
  record Stale(@SkipsZero int ni, Nid peer, long known, long named) implements O2iblndFact {}

  /** The node's connect was refused, as stale or as the loser of a race. */
  @Id("o2iblnd-refused")
  record Refused(@SkipsZero int ni, Nid peer, boolean stale, boolean retried, int queueDepth)
      implements O2iblndFact {}

  /** A connect has had no answer. */
  @Id("o2iblnd-request-expired")
  record RequestExpired(@SkipsZero int ni, Nid peer, int seconds) implements O2iblndFact {}

  /** A connect failed, and with it this many messages. */
  @Id("o2iblnd-connect-failed")
  record ConnectFailed(@SkipsZero int ni, Nid peer, Failure failure, int messages, OpId op)
      implements O2iblndFact {
    @Override
    public @Nullable String words(Wording wording) {
      return wording.follows(op)
          ? "the connect to " + peer + " fails with " + Errno.describe(failure.errno.status())
          : null;
    }
  }

  /** A message gave up waiting for a connection. */
  @Id("o2iblnd-waited-too-long")
  record WaitedTooLong(@SkipsZero int ni, int tn, Nid peer, int secondsLate, OpId op)
      implements O2iblndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.TIMEOUT;
    }

    @Override
    public OpEvent.Occurrence occurrence() {
      return OpEvent.TIMED_OUT.of(op);
    }
  }

  /** A drop rule failed a post. */
  @Id("o2iblnd-post-failed")
  record PostFailed(@SkipsZero int ni, int tn, Nid peer) implements O2iblndFact {}

  /** The NIC gave up on a connection. */
  @Id("o2iblnd-queue-pair-failed")
  record QueuePairFailed(@SkipsZero int ni, Nid peer) implements O2iblndFact {}

  /** The peer had no buffer for a large PUT. */
  @Id("o2iblnd-put-refused")
  record PutRefused(@SkipsZero int ni, int tn, Nid peer, OpId op) implements O2iblndFact {
    @Override
    public @Nullable String words(Wording wording) {
      return wording.follows(op) ? peer + " does not take the data of " + wording.name(op) : null;
    }
  }

  /**
   * The scan found a step of a transfer that has taken too long, with the connection's credits
   * then.
   */
  @Id("o2iblnd-timed-out")
  record TimedOut(
      @SkipsZero int ni,
      int tn,
      Nid peer,
      boolean queued,
      int sending,
      boolean waiting,
      int seconds,
      int silentSeconds,
      int credits,
      int owed,
      int reserved,
      OpId op)
      implements O2iblndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.TIMEOUT;
    }

    @Override
    public OpEvent.Occurrence occurrence() {
      return OpEvent.TIMED_OUT.of(op);
    }

    @Override
    public @Nullable String words(Wording wording) {
      return wording.follows(op)
          ? wording.name(op) + " times out, which closes the connection to " + peer
          : null;
    }
  }

  /** A connection closed, perhaps with transfers queued or under way. */
  @Id("o2iblnd-closed")
  record Closed(@SkipsZero int ni, Nid peer, int status, boolean hadQueued, boolean hadActive)
      implements O2iblndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.PEER_DELETED;
    }
  }
}
