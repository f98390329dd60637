package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Net;
import lnetlab.core.time.Time;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/** Forces the discovery of each gateway at intervals, on each net that it shares with this node. */
record RouterCheck(Lnet lnet) {
  long nextTimer() {
    long next = Time.NEVER;
    for (Peer peer : lnet.site().gateways) {
      Net net = nextNet(peer);
      next = net == null ? next : Math.min(next, requireNonNull(peer.gateway).due(net));
    }
    return next;
  }

  /** The shared net that is due first, unless a check is under way or there are none. */
  private @Nullable Net nextNet(Peer peer) {
    if (peer.is(PeerFlag.RTR_DISCOVERY)
        || !lnet.features().routing()
        || !lnet.settings().isOn(Parameter.ALIVE_ROUTER_CHECK_INTERVAL)) {
      return null;
    }
    Gateway gateway = requireNonNull(peer.gateway);
    Net first = null;
    for (PeerNi ni : peer.nis) {
      Net net = ni.nid().net();
      first =
          lnet.isOn(net) && (first == null || gateway.due(net) < gateway.due(first)) ? net : first;
    }
    return first;
  }

  void checkWhatIsDue() {
    for (Peer peer : lnet.site().gateways) {
      Gateway gateway = requireNonNull(peer.gateway);
      Net net = nextNet(peer);
      if (net != null && gateway.due(net) <= lnet.now()) {
        gateway.onCheck(
            net, lnet.second() + lnet.settings().span(Parameter.ALIVE_ROUTER_CHECK_INTERVAL));
        peer.set(PeerFlag.RTR_DISCOVERY, true);
        lnet.discovery().force(peer, true);
      }
    }
  }

  /** Sets the stored flag of each route through the peer from what it says of itself. */
  void onPingInfo(Peer peer, PingInfo info) {
    if (peer.gateway == null) {
      return;
    }
    Routes routes = lnet.routes();
    for (Route route : peer.gateway.routes) {
      boolean remoteUp = false;
      boolean up = info.routing() && routes.hasLiveNi(peer, route.plan().gateway().net());
      route.gatewayOnNet &= !up;
      for (PingInfo.Entry entry : info.entries()) {
        boolean there = up && entry.nid().netBits() == route.plan().net().bits();
        route.gatewayOnNet |= there;
        remoteUp |= there && entry.up();
      }
      if (flagsFromReply(peer)) {
        route.flaggedUp = up && (remoteUp || !routes.needsRemoteNet(route));
      }
    }
    routes.review(peer);
  }

  /** Otherwise the flag says only whether the gateway answered. */
  private boolean flagsFromReply(Peer peer) {
    return lnet.has(Change.ROUTE_FLAG_FROM_REPLY) || lnet.discovery().isOffFor(peer);
  }

  void onDiscoveryEnded(Peer peer, boolean succeeded) {
    Gateway gateway = peer.gateway;
    if (gateway == null) {
      return;
    }
    peer.set(PeerFlag.RTR_DISCOVERY, false);
    peer.set(PeerFlag.RTR_DISCOVERED, true);
    gateway.alive = succeeded;
    if (!succeeded) {
      peer.nis.forEach(ni -> lnet.liveness().setStatus(ni, false));
    }
    if (!succeeded || !flagsFromReply(peer)) {
      gateway.routes.forEach(route -> route.flaggedUp = succeeded);
    }
    lnet.routes().review(peer);
    Net net = nextNet(peer);
    if (net != null) {
      // The monitor sees that the check is over at its next tick.
      long due = Math.max(gateway.due(net), lnet.nextTick());
      gateway.putOffUntil(due);
      lnet.kernel().wakeAt(gateway.due(net));
    }
  }
}
