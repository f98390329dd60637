package lnetlab.kfilnd;

import lnetlab.hash.Hasher;
import lnetlab.hash.NotHashed;
import lnetlab.hash.Shared;
import lnetlab.hash.Summarised;
import lnetlab.time.Time;

/** An entry of the peer cache. A transaction keeps the one that it got, even once it is deleted. */
final class Peer implements Shared, Summarised {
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

  @NotHashed("the summary has its age")
  long helloSecond;

  @NotHashed("the summary has its age")
  long heardSecond;

  private final int timeout;

  Peer(int number, int remote, int sessionKey, long second, int timeout) {
    this.timeout = timeout;
    this.number = number;
    this.remote = remote;
    this.sessionKey = sessionKey;
    heardSecond = second;
  }

  boolean isDeleted() {
    return deletion != Deletion.NONE;
  }

  /** Ages stop counting where the driver stops telling them apart. */
  @Override
  public void summarise(Hasher hasher) {
    long second = hasher.origin() / Time.SECOND;
    hasher
        .add(helloInFlight ? Math.min(second - helloSecond, timeout + 1L) : -1)
        .add(Math.min(second - heardSecond, PeerCache.SILENT_TIMEOUTS * timeout + 1));
  }
}
