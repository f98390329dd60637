package lnetlab.lnet;

import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import org.jspecify.annotations.Nullable;

/**
 * The orders of preference by which a {@link Selection} chooses, with the better one first. Each
 * line decides unless it is a tie. Every message comes here, and chained comparators are far
 * slower.
 */
record Ranking(Lnet lnet, OpId op) {
  /** A route, and the interface of its gateway that would be used. */
  record Way(Route route, PeerNi hop) {}

  int ofLocalNis(LocalNi a, LocalNi b) {
    int order = Boolean.compare(a.fatal, b.fatal);
    order = order != 0 ? order : b.health().value() - a.health().value();
    order = order != 0 ? order : Long.compare(asSource(a.nid(), false), asSource(b.nid(), false));
    order = order != 0 ? order : b.credits().free() - a.credits().free();
    return order != 0 ? order : Long.compare(turnOf(a), turnOf(b));
  }

  int ofPeerNis(PeerNi a, PeerNi b, @Nullable LocalNi from) {
    int order = b.health().value() - a.health().value();
    order = order != 0 ? order : Long.compare(asTarget(a, false), asTarget(b, false));
    order = order != 0 ? order : Boolean.compare(prefers(b, from), prefers(a, from));
    order = order != 0 ? order : b.credits().free() - a.credits().free();
    return order != 0 ? order : Long.compare(turnOf(a), turnOf(b));
  }

  /** Each net is given by one of the peer's interfaces on it. */
  int ofSharedNets(PeerNi a, PeerNi b) {
    if (a.nid().sharesNetWith(b.nid())) {
      return 0;
    }
    Net first = a.nid().net();
    Net second = b.nid().net();
    int order = ofPeerNets(a, b);
    order = order != 0 ? order : localHealthOn(second) - localHealthOn(first);
    order = order != 0 ? order : Long.compare(asSource(a.nid(), true), asSource(b.nid(), true));
    order = order != 0 ? order : ofTurns(a, b);
    if (order != 0) {
      return order;
    }
    return lnet.has(LnetFix.ROUND_ROBIN_ACROSS_NETS)
        ? Long.compare(localTurnOn(first), localTurnOn(second))
        : Long.compare(localSendsOn(first), localSendsOn(second));
  }

  /** The same, for nets that lie beyond a router. */
  int ofRoutedNets(PeerNi a, PeerNi b) {
    int order = ofPeerNets(a, b);
    return order != 0 ? order : ofTurns(a, b);
  }

  /** The peer's net that was used longest ago, or else the one that was used least often. */
  private int ofTurns(PeerNi a, PeerNi b) {
    LnetFix fix = LnetFix.ROUND_ROBIN_ACROSS_NETS;
    if (lnet.has(fix) && !lnet.isSwitched(fix)) {
      return Long.compare(turnOfNet(a), turnOfNet(b));
    }
    int byTurn = Long.compare(turnOfNet(a), turnOfNet(b));
    int byCount = Long.compare(sendsOnNet(a), sendsOnNet(b));
    return lnet.has(fix, byTurn != byCount) ? byTurn : byCount;
  }

  private static long sendsOnNet(PeerNi ni) {
    return ni.peer.nis.stream()
        .filter(each -> each.nid().sharesNetWith(ni.nid()))
        .mapToLong(each -> each.timesChosen)
        .sum();
  }

  private long localSendsOn(Net net) {
    return lnet.allInterfaces().stream()
        .filter(each -> each.isOn(net))
        .mapToLong(each -> each.timesChosen)
        .sum();
  }

  int ofWays(Way a, Way b, PeerNi destination, boolean byHealth) {
    Route first = a.route();
    Route second = b.route();
    int order = Boolean.compare(prefers(destination, second), prefers(destination, first));
    order =
        order != 0
            ? order
            : Integer.compareUnsigned(first.plan().priority(), second.plan().priority());
    order = order != 0 ? order : Integer.compare(first.hops(), second.hops());
    order = order != 0 || !byHealth ? order : b.hop().health().value() - a.hop().health().value();
    order = order != 0 ? order : Long.compare(a.hop().queuedBytes, b.hop().queuedBytes);
    order = order != 0 ? order : b.hop().credits().free() - a.hop().credits().free();
    return order != 0 ? order : Long.compare(turnOf(first), turnOf(second));
  }

  private int ofPeerNets(PeerNi a, PeerNi b) {
    int order = healthOfNet(b) - healthOfNet(a);
    return order != 0 ? order : Long.compare(asTarget(a, true), asTarget(b, true));
  }

  private long asSource(Nid nid, boolean net) {
    return lnet.policies().ofSource(nid, net);
  }

  private long asTarget(PeerNi ni, boolean net) {
    return lnet.policies().ofDestination(ni.nid(), net);
  }

  private boolean prefers(PeerNi ni, @Nullable LocalNi from) {
    return from != null && lnet.policies().prefersSource(ni.nid(), from.nid());
  }

  private boolean prefers(PeerNi destination, Route route) {
    return lnet.policies().prefersRouter(destination.nid(), route.gateway.primary);
  }

  private static int healthOfNet(PeerNi ni) {
    int best = 0;
    for (PeerNi each : ni.peer.nis) {
      best = each.nid().sharesNetWith(ni.nid()) ? Math.max(best, each.health().value()) : best;
    }
    return best;
  }

  private int localHealthOn(Net net) {
    int best = 0;
    for (LocalNi each : lnet.allInterfaces()) {
      best = each.isOn(net) && !each.fatal ? Math.max(best, each.health().value()) : best;
    }
    return best;
  }

  private long turnOfNet(PeerNi ni) {
    long latest = Long.MIN_VALUE;
    for (PeerNi each : ni.peer.nis) {
      latest = each.nid().sharesNetWith(ni.nid()) ? Math.max(latest, turnOf(each)) : latest;
    }
    return latest;
  }

  private long localTurnOn(Net net) {
    long latest = Long.MIN_VALUE;
    for (LocalNi each : lnet.allInterfaces()) {
      latest = each.isOn(net) ? Math.max(latest, turnOf(each)) : latest;
    }
    return latest;
  }

  private long turnOf(LocalNi ni) {
    return turnOf(ni.nid(), ni.lastChosen);
  }

  private long turnOf(PeerNi ni) {
    return turnOf(ni.nid(), ni.lastChosen);
  }

  private long turnOf(Route route) {
    return turnOf(route.plan().gateway(), route.lastChosen);
  }

  private long turnOf(Nid candidate, long lastChosen) {
    return lnet.kernel().chooser().turn(lnet.kernel().node(), op, candidate, lastChosen);
  }
}
