package lnetlab.lnet;

import java.util.List;
import java.util.Optional;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/** The table of peers, by each of their NIDs. */
public record Peers(Lnet lnet) {
  public @Nullable PeerNi find(Nid nid) {
    return lnet.peerTable().get(nid);
  }

  /** In the order in which they became known. */
  public List<Peer> all() {
    return lnet.peerTable().values().stream().map(PeerNi::peer).distinct().toList();
  }

  /** First traffic makes a peer of one NID. */
  PeerNi obtain(Nid nid) {
    PeerNi known = find(nid);
    if (known != null) {
      return known;
    }
    Peer peer = new Peer(nid);
    boolean healthOff = !lnet.settings().isOn(Parameter.LNET_HEALTH_SENSITIVITY);
    peer.sensitivity = healthOff && lnet.isRouter() ? 1 : 0;
    return attach(peer, nid);
  }

  Nid primaryOf(Nid nid) {
    PeerNi known = find(nid);
    return known == null ? nid : known.peer.primary;
  }

  private PeerNi attach(Peer peer, Nid nid) {
    PeerNi ni =
        new PeerNi(
            nid,
            peer,
            creditsOn(nid.net()),
            !lnet.settings().isOn(Parameter.CHECK_ROUTERS_BEFORE_USE));
    peer.nis.add(ni);
    lnet.peerTable().put(nid, ni);
    return ni;
  }

  int creditsOn(Net net) {
    for (LocalNi ni : lnet.allInterfaces()) {
      if (ni.isOn(net)) {
        return ni.tunables.peerCredits();
      }
    }
    return 0;
  }

  /** Gives a NID to a peer, and takes it from any entry that had it. It returns 0 or an error. */
  int addNid(Peer peer, Nid nid, boolean byHand) {
    PeerNi known = find(nid);
    if (peer.is(PeerFlag.CONFIGURED) && !byHand) {
      return Errno.EPERM.status();
    } else if (known == null) {
      attach(peer, nid);
      return 0;
    }
    Peer other = known.peer;
    if (other.equals(peer)) {
      return 0;
    } else if (other.is(PeerFlag.CONFIGURED)) {
      return Errno.EEXIST.status();
    } else if (!other.primary.equals(nid)) {
      other.nis.remove(known);
      known.peer = peer;
      peer.nis.add(known);
    } else if (other.is(PeerFlag.LOCK_PRIMARY) && other.nis.size() > 1) {
      other.set(PeerFlag.BAD_CONFIG, true);
      peer.set(PeerFlag.BAD_CONFIG, true);
    } else {
      absorb(other, peer);
      attach(peer, nid);
    }
    return 0;
  }

  /** Two entries have proved to be one node. A locked primary NID stays the primary. */
  private void absorb(Peer other, Peer into) {
    if (other.is(PeerFlag.LOCK_PRIMARY) && !into.is(PeerFlag.LOCK_PRIMARY)) {
      into.primary = other.primary;
      into.set(PeerFlag.LOCK_PRIMARY, true);
    }
    lnet.routes().transfer(other, into);
    lnet.discovery().transfer(other, into);
    delete(other);
  }

  void removeNid(PeerNi ni) {
    Peer peer = ni.peer;
    if (peer.nis.size() == 1) {
      delete(peer);
      return;
    }
    forget(ni);
    peer.nis.remove(ni);
    peer.primary = peer.primary.equals(ni.nid()) ? peer.nis.get(0).nid() : peer.primary;
  }

  /** What waits for its discovery starts again, and routes through it get a new entry. */
  void delete(Peer peer) {
    peer.nis.forEach(this::forget);
    peer.set(PeerFlag.MARK_DELETED, true);
    if (peer.gateway != null) {
      Routes routes = lnet.routes();
      List<Route> through = List.copyOf(peer.gateway.routes);
      through.forEach(routes::remove);
      through.forEach(route -> routes.add(route.plan()));
    }
    if (peer.round != null) {
      lnet.discovery().queue(peer);
    }
  }

  private void forget(PeerNi ni) {
    lnet.peerTable().remove(ni.nid());
    lnet.recovery().leave(ni);
  }

  /** The node has lost its last interface on this net. */
  void onNetDeleted(Net net) {
    for (Peer peer : all()) {
      List<PeerNi> lost = peer.nis.stream().filter(ni -> ni.isOn(net)).toList();
      boolean primaryLost = peer.primary.net().equals(net);
      Optional<PeerNi> other =
          peer.nis.stream().filter(ni -> lnet.isOn(ni.nid().net())).findFirst();
      if (other.isPresent()
          && lnet.has(LnetFix.KEEP_PEER_ON_NET_DELETE, primaryLost || !lost.isEmpty())) {
        peer.primary =
            primaryLost && !peer.is(PeerFlag.LOCK_PRIMARY) ? other.get().nid() : peer.primary;
        lost.forEach(ni -> ni.credits().resize(0));
      } else if (primaryLost) {
        delete(peer);
      } else {
        lost.forEach(this::removeNid);
      }
    }
  }
}
