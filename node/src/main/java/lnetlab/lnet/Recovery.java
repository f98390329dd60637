package lnetlab.lnet;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.lnd.Header;

/**
 * Moves health up and down, and pings the interfaces that have lost some until they have it all.
 */
record Recovery(Lnet lnet) {
  private int step() {
    return lnet.settings().get(Parameter.LNET_HEALTH_SENSITIVITY);
  }

  void penalise(LocalNi ni) {
    move(ni, -step());
  }

  void reward(LocalNi ni) {
    if (!ni.health().isFull()) {
      move(ni, step());
    }
  }

  private int step(PeerNi ni) {
    int own = ni.peer.sensitivity;
    return own == 0 || lnet.has(LnetFix.ONE_HEALTH_SENSITIVITY, own != step()) ? step() : own;
  }

  private void move(LocalNi ni, int by) {
    if (by != 0) {
      set(ni, ni.health().value() + by);
    }
  }

  void set(LocalNi ni, int value) {
    HealthValue health = ni.health();
    if (health.set(value)) {
      lnet.note(new LnetFact.HealthChanged(ni.nid(), true, health.value()));
    }
    if ((health.value() == 0 || health.isFull())
        && lnet.has(LnetFix.STATUS_FOLLOWS_HEALTH, ni.up != health.isFull())) {
      lnet.liveness().setStatus(ni, health.isFull());
    }
    if (health.isFull()) {
      health.pingAt(Time.NEVER);
    } else if (!health.isInRecovery()) {
      schedule(health);
    }
  }

  void penalise(PeerNi ni) {
    set(ni, ni.health().value() - step(ni));
  }

  void onGoodReceive(LocalNi ni, PeerNi hop) {
    ni.health().resetPingCount();
    hop.health().resetPingCount();
    if (!hop.health().isFull()) {
      boolean routed = hop.peer.isGateway() || lnet.isRouter();
      set(hop, routed ? HealthValue.FULL : hop.health().value() + step(hop));
    }
  }

  void set(PeerNi ni, int value) {
    HealthValue health = ni.health();
    if (health.set(value)) {
      lnet.note(new LnetFact.HealthChanged(ni.nid(), false, health.value()));
      lnet.routes().review(ni.peer);
    }
    if (health.isFull()) {
      leave(ni);
    } else if (!health.isInRecovery() && isWorthPinging(ni)) {
      lnet.site().peersInRecovery.add(ni);
      lnet.note(new LnetFact.PeerRecovery(ni.nid(), true));
      schedule(health);
      new Requests(lnet).withdrawFailed(new OwnBuffer.RecoveryPing(ni.nid(), false));
    }
  }

  void leave(PeerNi ni) {
    if (ni.health().isInRecovery()) {
      ni.health().pingAt(Time.NEVER);
      lnet.site().peersInRecovery.remove(ni);
      lnet.note(new LnetFact.PeerRecovery(ni.nid(), false));
    }
  }

  private boolean isWorthPinging(PeerNi ni) {
    long limit = lnet.settings().span(Parameter.LNET_RECOVERY_LIMIT);
    if (ni.wasHeard() && limit > 0 && lnet.second() > ni.lastHeard + limit) {
      ni.health().resetPingCount();
      return false;
    }
    return ni.wasHeard() && ni.equals(lnet.peers().find(ni.nid()));
  }

  private void schedule(HealthValue health) {
    health.schedulePing(
        lnet.second(), lnet.settings().span(Parameter.LNET_MAX_RECOVERY_PING_INTERVAL));
    lnet.kernel().wakeAt(health.pingDue());
  }

  long nextTimer() {
    long next = Time.NEVER;
    for (LocalNi ni : lnet.allInterfaces()) {
      next = Math.min(next, ni.health().pingDue());
    }
    for (PeerNi ni : lnet.site().peersInRecovery) {
      next = Math.min(next, ni.health().pingDue());
    }
    return next;
  }

  void pingWhatIsDue() {
    for (LocalNi ni : lnet.allInterfaces()) {
      if (ni.health().pingDue() <= lnet.now()) {
        ping(ni.health(), new OwnBuffer.RecoveryPing(ni.nid(), true));
      }
    }
    for (PeerNi ni : List.copyOf(lnet.site().peersInRecovery)) {
      if (ni.health().pingDue() <= lnet.now()) {
        ping(ni.health(), new OwnBuffer.RecoveryPing(ni.nid(), false));
        if (!isWorthPinging(ni)) {
          leave(ni);
        }
      }
    }
  }

  private void ping(HealthValue health, OwnBuffer.RecoveryPing buffer) {
    health.onPingSent();
    schedule(health);
    lnet.begin(Header.Type.GET, PingInfo.at(buffer.nid(), null), buffer, true, Time.NEVER);
  }

  /** The monitor withdraws a ping that failed only while its target is in the queue. */
  boolean hasGivenUp(OwnBuffer.RecoveryPing ping) {
    PeerNi ni = ping.local() ? null : lnet.peers().find(ping.nid());
    return ni != null && !ni.health().isInRecovery() && !ni.health().isFull();
  }

  /** A local interface gains when its ping has left, and again when the reply has come. */
  void onPingProgress(OwnBuffer.RecoveryPing ping) {
    LocalNi ni = ping.local() ? lnet.interfaceOf(ping.nid()) : null;
    if (ni != null) {
      reward(ni);
    }
  }

  void onPingEnded(OwnBuffer.RecoveryPing ping, int status) {
    if (status == 0) {
      onPingProgress(ping);
    } else {
      lnet.note(new LnetFact.RecoveryFailed(ping.nid(), ping.local(), status));
    }
    PeerNi remote = ping.local() ? null : lnet.peers().find(ping.nid());
    Stream.concat(
            Stream.ofNullable(remote).map(PeerNi::health),
            lnet.allInterfaces().stream()
                .filter(ni -> ping.local() && ni.nid().equals(ping.nid()))
                .map(LocalNi::health))
        .forEach(
            health -> {
              health.onPingEnded(lnet.nextTick());
              lnet.kernel().wakeAt(health.pingDue());
            });
  }
}
