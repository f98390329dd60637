package lnetlab.lnet;

import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;

/** The UP and DOWN of interfaces, our own and our peers'. */
record Liveness(Lnet lnet) {
  boolean isAlive(PeerNi ni) {
    return isAlive(ni, lnet.has(LnetFix.ROUTE_IGNORES_HEALTH));
  }

  static boolean isAlive(PeerNi ni, boolean ignoringHealth) {
    return ni.up && (ni.health().isFull() || ignoringHealth);
  }

  /** Whether only its health could make it dead. */
  static boolean isAiling(PeerNi ni) {
    return ni.up && !ni.health().isFull();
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

  /** A link that returns leaves the status DOWN until something else raises it, as in Lustre. */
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
      setStatus(ni, ni.isUp());
      lnet.discovery().announce();
    }
    lnet.kernel().wakeAt(lnet.now());
  }

  /** A driver's report, as {@code lnet_notify} takes it. */
  void onReport(LocalNi from, Nid peer, boolean alive, long second) {
    PeerNi ni = lnet.peers().find(peer);
    if (ni == null || (!alive && !lnet.settings().isOn(Parameter.AUTO_DOWN))) {
      return;
    }
    long when = Math.max(second * Time.SECOND, !alive && ni.wasHeard() ? ni.lastHeard : 0);
    if (ni.lastReport != Time.NEVER && ni.lastReport > when) {
      return;
    }
    ni.lastReport = when;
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
    if (lnet.has(LnetFix.NOTIFY_SETS_STATUS, ni.up != alive)) {
      setStatus(ni, alive);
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
