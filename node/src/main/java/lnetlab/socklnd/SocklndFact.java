package lnetlab.socklnd;

import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Header;
import lnetlab.lnd.OpEvent;
import org.jspecify.annotations.Nullable;

/** What socklnd did, beyond beginning and ending messages. */
public sealed interface SocklndFact extends DriverFact {
  /** Why a hello was turned down. */
  enum Refusal {
    RACE,
    DUPLICATE,
    REBOOTED
  }

  /** What made no progress. */
  enum Stall {
    SENDING,
    RECEIVING,
    ZERO_COPY
  }

  /** The connections to a peer NI are up. */
  @Id("socklnd-connected")
  record Connected(@SkipsZero int ni, Nid peer, boolean active, long incarnation)
      implements SocklndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.PEER_CREATED;
    }
  }

  /** The node turned down a peer's hello. */
  @Id("socklnd-refused")
  record Refused(@SkipsZero int ni, Nid peer, Refusal why) implements SocklndFact {}

  /** A connect failed, and the back-off began. */
  @Id("socklnd-connect-failed")
  record ConnectFailed(@SkipsZero int ni, Nid peer, int status, OpId op) implements SocklndFact {
    @Override
    public @Nullable String words(Wording wording) {
      return wording.follows(op)
          ? "the connect to " + peer + " fails with " + Errno.describe(status)
          : null;
    }
  }

  /** A message came during the back-off. */
  @Id("socklnd-backing-off")
  record BackingOff(@SkipsZero int ni, int tn, Nid peer) implements SocklndFact {}

  /** A message gave up waiting for a connection. */
  @Id("socklnd-deleted")
  record Deleted(@SkipsZero int ni, int tn, Header.Type type, int size, Nid destination)
      implements SocklndFact {}

  /** A write to a socket failed, or a drop rule pretends so. */
  @Id("socklnd-write-failed")
  record WriteFailed(@SkipsZero int ni, Nid peer, int status) implements SocklndFact {}

  /**
   * The scan found a connection that had made no progress.
   *
   * @param amount the bytes that are held up, or the number of stale zero-copy sends
   * @param secondsLate how long ago the oldest of those sends was due
   */
  @Id("socklnd-timed-out")
  record TimedOut(@SkipsZero int ni, Nid peer, Stall stall, int amount, int secondsLate, OpId op)
      implements SocklndFact, Countable {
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
          ? "the connection to " + peer + " times out, with " + wording.name(op) + " on it"
          : null;
    }
  }

  /**
   * Every connection to a peer NI closed, because TCP reported an error or by the driver's choice.
   */
  @Id("socklnd-closed")
  record Closed(@SkipsZero int ni, Nid peer, int status, boolean fromTcp)
      implements SocklndFact, Countable {
    @Override
    public Counted counted() {
      return Counted.PEER_DELETED;
    }
  }

  /** LNet asked for a payload whose connection had closed. */
  @Id("socklnd-partly-received")
  record PartlyReceived(@SkipsZero int ni, int tn, Nid peer, int size, int silentSeconds)
      implements SocklndFact {}
}
