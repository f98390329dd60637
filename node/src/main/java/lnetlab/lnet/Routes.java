package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;

/** The table of routes, and which of them are alive. */
public record Routes(Lnet lnet) {
  public List<Route> all() {
    return lnet.hasSiteState() ? Collections.unmodifiableList(lnet.site().routes) : List.of();
  }

  /** It returns 0 or an error. */
  public int add(SitePlan.Route plan) {
    if (plan.gateway().net().equals(plan.net())) {
      return Errno.EINVAL.status();
    } else if (lnet.isOn(plan.net())) {
      return Errno.EEXIST.status();
    } else if (!lnet.isOn(plan.gateway().net())) {
      return Errno.EHOSTUNREACH.status();
    }
    Peer peer = lnet.peers().obtain(plan.gateway()).peer;
    if (leadsThrough(peer, plan.net())) {
      return Errno.EEXIST.status();
    }
    Route route = new Route(plan, peer, !lnet.settings().isOn(Parameter.CHECK_ROUTERS_BEFORE_USE));
    // A random place keeps all nodes from starting with the same router.
    List<Route> routes = lnet.site().routes;
    routes.add((int) lnet.drawBelow(routes.size() + 1L), route);
    attach(route, peer);
    return 0;
  }

  private void attach(Route route, Peer peer) {
    if (peer.gateway == null) {
      peer.gateway = new Gateway(route.flaggedUp);
      peer.sensitivity = Math.max(1, peer.sensitivity);
      lnet.site().gateways.add(peer);
      lnet.kernel().wakeAt(lnet.now());
    }
    route.gateway = peer;
    peer.gateway.routes.add(route);
  }

  public void remove(Route route) {
    lnet.site().routes.remove(route);
    detach(route);
  }

  private void detach(Route route) {
    List<Route> others = requireNonNull(route.gateway.gateway).routes;
    others.remove(route);
    if (others.isEmpty()) {
      route.gateway.gateway = null;
      route.gateway.set(PeerFlag.RTR_DISCOVERY, false);
      lnet.site().gateways.remove(route.gateway);
    }
  }

  /** Two gateways have proved to be one. Of two routes to the same net, one is left. */
  void transfer(Peer from, Peer to) {
    for (Route route : from.gateway == null ? List.<Route>of() : List.copyOf(from.gateway.routes)) {
      if (leadsThrough(to, route.plan().net())) {
        remove(route);
      } else {
        detach(route);
        attach(route, to);
      }
    }
  }

  /** How long it takes until every gateway has been checked, or 0 if none is. */
  public long round() {
    return all().isEmpty() ? 0 : lnet.settings().span(Parameter.ALIVE_ROUTER_CHECK_INTERVAL);
  }

  boolean leadsTo(Net net) {
    for (Route route : lnet.site().routes) {
      if (route.plan().net().equals(net)) {
        return true;
      }
    }
    return false;
  }

  boolean leadsThrough(Peer peer, Net net) {
    return peer.gateway != null
        && peer.gateway.routes.stream().anyMatch(route -> route.plan().net().equals(net));
  }

  public boolean isAlive(Route route) {
    return isAlive(route, lnet.has(LnetFix.ROUTE_IGNORES_HEALTH));
  }

  boolean isAlive(Route route, boolean ignoringHealth) {
    Peer peer = route.gateway;
    if (!requireNonNull(peer.gateway).alive) {
      return false;
    }
    if (lnet.discovery().isOffFor(peer)) {
      return route.flaggedUp;
    }
    return peer.is(PeerFlag.ROUTER_ENABLED)
        && hasLiveNi(peer, route.plan().gateway().net(), ignoringHealth)
        && (!needsRemoteNet(route) || hasLiveNi(peer, route.plan().net(), ignoringHealth));
  }

  boolean needsRemoteNet(Route route) {
    return route.isSingleHop() && lnet.settings().isOn(Parameter.AVOID_ASYM_ROUTER_FAILURE);
  }

  boolean hasLiveNi(Peer peer, Net net) {
    return hasLiveNi(peer, net, lnet.has(LnetFix.ROUTE_IGNORES_HEALTH));
  }

  private boolean hasLiveNi(Peer peer, Net net, boolean ignoringHealth) {
    for (PeerNi ni : peer.nis) {
      if (ni.isOn(net) && lnet.liveness().isAlive(ni, ignoringHealth)) {
        return true;
      }
    }
    return false;
  }

  /** Records what has changed about the routes through a peer. */
  void review(Peer peer) {
    for (Route route : peer.gateway == null ? List.<Route>of() : peer.gateway.routes) {
      if (route.wasFlaggedUp != route.flaggedUp) {
        route.wasFlaggedUp = route.flaggedUp;
        lnet.note(new LnetFact.RouteFlagged(route.plan().net(), peer.primary, route.flaggedUp));
      }
      if (route.wasAlive != isAlive(route)) {
        route.wasAlive = !route.wasAlive;
        lnet.note(new LnetFact.RouteChanged(route.plan().net(), peer.primary, route.wasAlive));
      }
    }
  }
}
