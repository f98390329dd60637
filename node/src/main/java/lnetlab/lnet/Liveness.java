package lnetlab.lnet;

import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;

/** The UP and DOWN of interfaces, our own and our peers'. */
record Liveness(Lnet lnet) {
  boolean isAlive(PeerNi ni) {
    return isAlive(ni, lnet.has(LnetFix.ROUTE_IGNORES_HEALTH));
  }

  boolean isAlive(PeerNi ni, boolean ignoringHealth) {
    return ni.up && (ignoringHealth || !isAiling(ni));
  }

  /** Whether only its health could make it dead. */
  boolean isAiling(PeerNi ni) {
    int least =
        HealthValue.FULL * lnet.settings().get(Parameter.ROUTER_SENSITIVITY_PERCENTAGE) / 100;
    return ni.up && ni.health().value() < least;
  }

  /** Whether that changed it. */
  boolean setStatus(LocalNi ni, boolean up) {
    if (ni.up == up) {
      return false;
    }
    ni.up = up;
    lnet.note(new LnetFact.StatusChanged(ni.nid(), true, up));
    // On a router, the monitor takes it down again if nobody pings its net.
    lnet.kernel().wakeAt(lnet.nextTick());
    return true;
  }

  boolean setStatus(PeerNi ni, boolean up) {
    if (ni.up == up) {
      return false;
    }
    ni.up = up;
    lnet.note(new LnetFact.StatusChanged(ni.nid(), false, up));
    return true;
  }

  /** Any message makes its sender UP, and a routed one revives the gateway that brought it. */
  void onHeard(PeerNi hop, LocalNi ni, Nid source) {
    hop.lastHeard = lnet.second();
    boolean changed = setStatus(hop, true);
    Gateway gateway = hop.peer.gateway;
    if (gateway != null && !gateway.alive && !source.sharesNetWith(ni.nid())) {
      changed = true;
      gateway.alive = true;
      hop.peer.nis.stream()
          .filter(each -> each.isOn(source.net()))
          .forEach(each -> setStatus(each, true));
      if (lnet.discovery().isOffFor(hop.peer)) {
        gateway.routes.stream()
            .filter(route -> route.plan().net().equals(source.net()))
            .forEach(route -> route.flaggedUp = true);
      }
    }
    if (changed) {
      lnet.routes().review(hop.peer);
    }
  }

  /**
   * Where the status is kept, a link that returns leaves it DOWN until something else raises it.
   */
  void onLinkChanged(LocalNi ni, boolean up) {
    if (ni.fatal != up || !ni.driver().reportsLinkState()) {
      return;
    }
    ni.fatal = !up;
    if (!lnet.features().health() || !ni.isActive()) {
      return;
    }
    lnet.note(new LnetFact.LinkChanged(ni.nid(), up));
    if (lnet.has(LnetFix.PUSH_LINK_STATE, true)) {
      boolean kept = lnet.isRouter() || lnet.has(LnetFix.STATUS_FOLLOWS_HEALTH, up && !ni.up);
      setStatus(ni, kept ? ni.isUp() : up);
      lnet.discovery().announce();
    }
    if (up && !ni.up && ni.health().isFull() && lnet.has(LnetFix.RESTORE_STATUS_ON_LINK_UP, true)) {
      setStatus(ni, true);
      lnet.discovery().pushToPeers(true);
    }
    lnet.kernel().wakeAt(lnet.now());
  }

  /** A driver's report, as {@code lnet_notify} takes it. */
  void onReport(LocalNi from, Nid peer, boolean reported, long second) {
    PeerNi ni = lnet.peers().find(peer);
    if (ni == null || (!reported && !lnet.settings().isOn(Parameter.AUTO_DOWN))) {
      return;
    }
    boolean believed = lnet.has(LnetFix.NOTIFY_SETS_STATUS, ni.up != reported);
    long when = Math.max(second * Time.SECOND, !reported && ni.wasHeard() ? ni.lastHeard : 0);
    if (believed && ni.lastReport != Time.NEVER && ni.lastReport > when) {
      return;
    }
    boolean news = !believed || ni.lastReport == Time.NEVER || ni.up != reported;
    ni.lastReport = when;
    // Where a report is not believed, it only makes LNet look again at what it knew.
    boolean alive = believed ? reported : isAlive(ni);
    Gateway gateway = ni.peer.gateway;
    if (gateway != null
        && lnet.discovery().isOffFor(ni.peer)
        && (alive
            || !hasBetterSibling(from)
            || !lnet.has(
                LnetFix.ROUTE_SURVIVES_LOCAL_NI,
                gateway.routes.stream()
                    .anyMatch(
                        route -> route.flaggedUp && route.plan().gateway().equals(ni.nid()))))) {
      gateway.routes.stream()
          .filter(route -> route.plan().gateway().equals(ni.nid()))
          .forEach(route -> route.flaggedUp = alive);
    }
    if (believed) {
      setStatus(ni, alive);
    }
    for (LocalNi each : lnet.allInterfaces()) {
      if (news && !alive && each.isOn(peer.net())) {
        lnet.drivers().tell(each.index(), lnd -> lnd.peerDown(peer));
      }
    }
    lnet.routes().review(ni.peer);
  }

  private boolean hasBetterSibling(LocalNi ni) {
    return lnet.allInterfaces().stream()
        .anyMatch(
            other ->
                other.isOn(ni.nid().net())
                    && (other.fatal == ni.fatal
                        ? other.health().value() > ni.health().value()
                        : ni.fatal));
  }
}
