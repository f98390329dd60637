package lnetlab.kfilnd;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.List;
import lnetlab.hash.Draw;
import lnetlab.hash.NotHashed;
import lnetlab.hash.Shared;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;
import lnetlab.packet.Errno;

/** A node's peer entries: one current entry for each remote node, and deleted ones still in use. */
final class PeerCache implements Shared {
  /** A failure deletes an entry that has been silent for more than this many timeouts. */
  static final long SILENT_TIMEOUTS = 5;

  private static final long SESSION_KEY_DRAW = 14;

  private final Kernel kernel;
  private final Driver driver;
  private final Slots<Peer> entries;

  @NotHashed("it follows from the entries")
  private final Int2IntOpenHashMap current;

  private int lastSessionKey;

  PeerCache(Kernel kernel, Driver driver) {
    this.kernel = kernel;
    this.driver = driver;
    entries = new Slots<>();
    current = new Int2IntOpenHashMap(2);
    current.defaultReturnValue(-1);
    if (driver.has(Fix.RANDOM_SESSION_KEY)) {
      lastSessionKey =
          (int)
              Draw.below(
                  1 << 16,
                  Draw.bits(kernel.seed(), SESSION_KEY_DRAW, kernel.node(), kernel.boot()));
    }
  }

  /** Takes a reference on the entry for a node, which is made on first use. */
  Peer acquire(int remote) {
    int number = current.get(remote);
    Peer peer = number < 0 ? create(remote) : entries.get(number);
    peer.references++;
    return peer;
  }

  private Peer create(int remote) {
    Peer peer =
        new Peer(
            entries.nextNumber(),
            remote,
            ++lastSessionKey,
            kernel.seconds(),
            driver.timeoutSeconds());
    entries.add(peer);
    current.put(remote, peer.number);
    kernel.note(new DriverFact.PeerChanged(remote, peer.sessionKey, PeerState.NEW));
    return peer;
  }

  List<Peer> all() {
    return entries.toList();
  }

  void heardFrom(Peer peer) {
    peer.heardSecond = kernel.seconds();
  }

  void change(Peer peer, PeerState state) {
    if (peer.state != state) {
      peer.state = state;
      kernel.note(new DriverFact.PeerChanged(peer.remote, peer.sessionKey, state));
    }
  }

  /** Counts a failed transaction against its peer. */
  void blame(Peer peer, int status) {
    boolean unreachable =
        status == Errno.EHOSTUNREACH.status() || status == Errno.ENOTCONN.status();
    if (!driver.has(Fix.KEEP_STALE_PEERS)) {
      delete(peer);
    } else if (unreachable && peer.state.isUsable()) {
      change(peer, PeerState.DOWN);
    } else if (peer.state == PeerState.UPTODATE) {
      change(peer, PeerState.STALE);
    } else if ((!unreachable || peer.state == PeerState.DOWN)
        && kernel.seconds() - peer.heardSecond > SILENT_TIMEOUTS * driver.timeoutSeconds()) {
      delete(peer);
    }
  }

  void delete(Peer peer) {
    if (peer.isDeleted()) {
      return;
    }
    if (driver.has(Fix.ATOMIC_PEER_DELETE)) {
      remove(peer);
    } else {
      peer.deletion = Peer.Deletion.MARKED;
      kernel.note(new DriverFact.PeerDeleted(peer.remote, peer.sessionKey, false));
    }
  }

  /** Whether this thread is the one that must {@link #remove} a marked entry. */
  boolean claim(Peer peer) {
    if (peer.deletion != Peer.Deletion.MARKED) {
      return false;
    }
    peer.deletion = Peer.Deletion.CLAIMED;
    return true;
  }

  void remove(Peer peer) {
    peer.deletion = Peer.Deletion.REMOVED;
    current.remove(peer.remote);
    kernel.note(new DriverFact.PeerDeleted(peer.remote, peer.sessionKey, true));
  }

  void release(Peer peer) {
    if (--peer.references == 0 && peer.deletion == Peer.Deletion.REMOVED) {
      entries.remove(peer.number);
    }
  }
}
