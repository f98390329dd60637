package lnetlab.lnet;

import java.util.Comparator;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;

/** Brings the table of peers into line with what one node has said of itself. */
record PeerMerge(Lnet lnet, PingInfo info) {
  /** It returns 0, or the error with which the peer's discovery fails. */
  int into(Peer peer) {
    peer.set(PeerFlag.NIDS_UPTODATE, true);
    if (info.entries().isEmpty()) {
      return 0;
    }
    Discovery discovery = lnet.discovery();
    Nid primary = info.entries().get(0).nid();
    PeerNi known = lnet.peers().find(primary);
    if (peer.primary.equals(primary)
        || (discovery.isOffFor(peer) && info.find(peer.primary) != null)) {
      merge(peer);
    } else if (known == null || known.peer.equals(peer)) {
      int status = lnet.peers().addNid(peer, primary, false);
      if (status != 0) {
        return status;
      }
      peer.primary = peer.is(PeerFlag.LOCK_PRIMARY) ? peer.primary : primary;
      merge(peer);
    } else {
      Peer owner = known.peer;
      owner.set(
          PeerFlag.NO_DISCOVERY, owner.is(PeerFlag.NO_DISCOVERY) && peer.is(PeerFlag.NO_DISCOVERY));
      if (peer.is(PeerFlag.MULTI_RAIL)) {
        owner.makeMultiRail();
      }
      owner.set(PeerFlag.FORCE_PING, false);
      owner.set(PeerFlag.NIDS_UPTODATE, true);
      owner.round().reply = peer.round().reply;
      discovery.queue(owner);
      merge(owner);
    }
    return 0;
  }

  private void merge(Peer peer) {
    peer.set(PeerFlag.ROUTER_ENABLED, info.routing());
    boolean changesNids = !lnet.discovery().isOffFor(peer);
    for (PingInfo.Entry entry : info.entries()) {
      PeerNi ni = lnet.peers().find(entry.nid());
      boolean listed = ni != null && ni.peer.equals(peer);
      if (!listed && changesNids) {
        noteFailure(peer, entry.nid(), true, lnet.peers().addNid(peer, entry.nid(), false));
        ni = lnet.peers().find(entry.nid());
      }
      if (ni != null && (listed || changesNids)) {
        copyStatus(ni, entry.up());
      }
    }
    if (changesNids && !isInLine(peer)) {
      List.copyOf(peer.nis).stream()
          .filter(ni -> info.find(ni.nid()) == null)
          .forEach(this::remove);
      Nid first = info.entries().get(0).nid();
      peer.nis.sort(Comparator.comparing(ni -> !ni.nid().equals(first)));
    }
    new RouterCheck(lnet).onPingInfo(peer, info);
  }

  /**
   * Whether it has only NIDs that are listed, with the primary one first, as it nearly always does.
   */
  private boolean isInLine(Peer peer) {
    for (PeerNi ni : peer.nis) {
      if (info.find(ni.nid()) == null) {
        return false;
      }
    }
    return peer.nis.get(0).nid().equals(info.entries().get(0).nid());
  }

  private void remove(PeerNi ni) {
    Peer peer = ni.peer;
    if (!peer.is(PeerFlag.CONFIGURED)
        && !(peer.is(PeerFlag.LOCK_PRIMARY) && peer.primary.equals(ni.nid()))) {
      lnet.peers().removeNid(ni);
    } else if (lnet.has(LnetFix.DOWN_LOCKED_PRIMARY, true)) {
      copyStatus(ni, false);
    } else {
      noteFailure(peer, ni.nid(), false, Errno.EPERM.status());
    }
  }

  private void noteFailure(Peer peer, Nid nid, boolean adding, int status) {
    if (status != 0) {
      lnet.note(new LnetFact.NidKept(peer.primary, nid, adding, status));
    }
  }

  private void copyStatus(PeerNi ni, boolean up) {
    boolean changed = lnet.liveness().setStatus(ni, up);
    boolean restorable = up && !ni.wasHeard() && !ni.health().isFull();
    if (!lnet.has(LnetFix.PUSH_LINK_STATE, (changed && !up) || restorable)) {
      return;
    }
    if (changed && !up) {
      lnet.recovery().penalise(ni);
    } else if (restorable && !(changed && lnet.has(LnetFix.STATUS_FOLLOWS_HEALTH, true))) {
      lnet.recovery().set(ni, HealthValue.FULL);
    }
  }
}
