package lnetlab.kfilnd;

import lnetlab.hash.Hasher;
import lnetlab.time.Time;

/** An entry of the peer cache. A transaction keeps the one that it got, even once it is deleted. */
final class Peer implements Cloneable {
  /** How far its deletion has got. */
  enum Deletion {
    NONE,
    MARKED,
    CLAIMED,
    REMOVED
  }

  final int number;
  final int remote;
  final int sessionKey;
  PeerState state = PeerState.NEW;
  Deletion deletion = Deletion.NONE;
  int references;
  int version;
  int remoteSessionKey;
  int remoteEndpoint;
  boolean helloInFlight;
  long helloSecond;
  long heardSecond;

  Peer(int number, int remote, int sessionKey, long second) {
    this.number = number;
    this.remote = remote;
    this.sessionKey = sessionKey;
    heardSecond = second;
  }

  boolean isDeleted() {
    return deletion != Deletion.NONE;
  }

  Peer copy() {
    try {
      return (Peer) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Ages stop counting where the driver stops telling them apart. */
  void hashInto(Hasher hasher, int timeout) {
    long second = hasher.origin() / Time.SECOND;
    hasher
        .add(remote, sessionKey)
        .add(state.ordinal(), deletion.ordinal())
        .add(version, remoteSessionKey)
        .add(remoteEndpoint, number)
        .add(helloInFlight ? Math.min(second - helloSecond, timeout + 1L) : -1)
        .add(Math.min(second - heardSecond, PeerCache.SILENT_TIMEOUTS * timeout + 1));
  }
}
