package lnetlab.kfilnd;

import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Summarised;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the peer cache at one time. The cache replaces it at each change, so it is also the
 * view that a transaction gets with each event.
 *
 * @param number its place in the cache, which a transaction keeps even once the entry is deleted
 */
record PeerEntry(
    Setup setup,
    int number,
    Nid nid,
    InterfaceId remote,
    int sessionKey,
    PeerState state,
    Deletion deletion,
    Hello hello,
    @NotHashed("the summary has its age") long heardSecond)
    implements Summarised {
  /** A failure deletes an entry that has been silent for more than this many timeouts. */
  private static final long SILENT_TIMEOUTS = 5;

  /** How far its deletion has got. */
  enum Deletion {
    NONE,
    MARKED,
    CLAIMED,
    REMOVED
  }

  /** What the peer's latest hello said, and when our own latest one began. */
  record Hello(
      int version,
      int sessionKey,
      int endpoint,
      boolean inFlight,
      @NotHashed("the summary has its age") long second) {
    static final Hello NONE = new Hello(0, 0, 0, false, 0);
  }

  PeerEntry under(Setup other) {
    return new PeerEntry(
        other, number, nid, remote, sessionKey, state, deletion, hello, heardSecond);
  }

  PeerEntry in(PeerState other) {
    return new PeerEntry(
        setup, number, nid, remote, sessionKey, other, deletion, hello, heardSecond);
  }

  PeerEntry deleted(Deletion stage) {
    return new PeerEntry(setup, number, nid, remote, sessionKey, state, stage, hello, heardSecond);
  }

  PeerEntry heardAt(long second) {
    return new PeerEntry(setup, number, nid, remote, sessionKey, state, deletion, hello, second);
  }

  PeerEntry helloBegun(long second) {
    return with(new Hello(hello.version, hello.sessionKey, hello.endpoint, true, second));
  }

  PeerEntry helloOver() {
    return with(new Hello(hello.version, hello.sessionKey, hello.endpoint, false, hello.second));
  }

  /** The two sides use the lower protocol version. */
  PeerEntry told(WireMessage theirs) {
    boolean inFlight = hello.inFlight && theirs.type() != MessageType.HELLO_RSP;
    return with(
        new Hello(
            Math.min(theirs.version(), setup.protocolVersion()),
            theirs.sessionKey(),
            theirs.endpoint(),
            inFlight,
            hello.second));
  }

  private PeerEntry with(Hello other) {
    return new PeerEntry(
        setup, number, nid, remote, sessionKey, state, deletion, other, heardSecond);
  }

  boolean isDeleted() {
    return deletion != Deletion.NONE;
  }

  long overdueSecond() {
    return hello.second + setup.timeout() + 1;
  }

  boolean isHelloOverdue(long second) {
    return hello.inFlight && second >= overdueSecond();
  }

  /** Whether to start a hello. A send also does so after two timeouts of silence. */
  boolean needsHello(boolean sending, long second) {
    return !hello.inFlight
        && (state != PeerState.UPTODATE
            || (sending && second - heardSecond > 2L * setup.timeout()));
  }

  /** The state in which a failure leaves it, where stale peers are kept, or null if it goes. */
  @Nullable PeerState afterFailure(int status, long second) {
    boolean unreachable =
        status == Errno.EHOSTUNREACH.status() || status == Errno.ENOTCONN.status();
    if (unreachable && state.isUsable()) {
      return PeerState.DOWN;
    } else if (state == PeerState.UPTODATE) {
      return PeerState.STALE;
    }
    return (!unreachable || state == PeerState.DOWN) && second >= purgeSecond() ? null : state;
  }

  boolean outlasts(int status, long second) {
    return !isDeleted() && afterFailure(status, second) != null;
  }

  /** The second from which a failure deletes it. */
  long purgeSecond() {
    return heardSecond + SILENT_TIMEOUTS * setup.timeout() + 1;
  }

  /** Peers are spread over the endpoints, as the real driver spreads them by a hash of the NID. */
  WireMessage helloOf(MessageType type) {
    int version = type == MessageType.HELLO_REQ ? setup.protocolVersion() : hello.version;
    return new WireMessage(
        type, version, remote.node() % setup.plan().endpoints(), sessionKey, 0, null);
  }

  /** Ages stop counting where the driver stops telling them apart. */
  @Override
  public void summarise(Hasher hasher) {
    long second = hasher.second();
    hasher
        .add(hello.inFlight ? Math.max(overdueSecond() - second, 0) : -1)
        .add(Math.max(purgeSecond() - second, 0));
  }
}
