package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import lnetlab.core.address.Net;
import lnetlab.lnet.Ranking.Way;
import org.jspecify.annotations.Nullable;

/** Chooses the path of one message. Of those that a {@link Ranking} ties, the first wins. */
record Selection(Lnet lnet, Message message) {
  /** The interface to send from, the neighbour to send to, and where the message ends. */
  record Path(LocalNi ni, PeerNi hop, PeerNi destination) {
    boolean isRouted() {
      return !hop.nid().equals(destination.nid());
    }
  }

  @Nullable Path choose(PeerNi destination) {
    Net net = destination.nid().net();
    if (message.source != null && !message.isForwarded()) {
      LocalNi given = lnet.interfaceOf(message.source);
      if (given == null) {
        return null;
      }
      return remembered(
          given.isOn(net) ? new Path(given, destination, destination) : routed(given, destination));
    }
    boolean local = lnet.isOn(net);
    if (destination.peer.is(PeerFlag.MULTI_RAIL)
        && message.origin != Message.Origin.RECOVERY
        && !(message.isForwarded() && local && !mayChooseAgain(destination))) {
      Path shared = onSharedNet(destination.peer);
      return shared != null
          ? shared
          : routed(null, message.isForwarded() ? destination : onRoutedNet(destination));
    }
    LocalNi usual =
        destination.usualSource == null || message.isForwarded() || (local && message.isReserved())
            ? null
            : lnet.interfaceOf(destination.usualSource);
    if (!local) {
      return remembered(routed(usual, destination));
    }
    LocalNi ni = usual != null && usual.isOn(net) ? usual : bestNi(net);
    return remembered(
        ni == null ? noPath(destination, false) : new Path(ni, destination, destination));
  }

  /** A peer without multi-rail takes each of our NIDs for another node, so it must see only one. */
  private @Nullable Path remembered(@Nullable Path path) {
    if (path != null
        && lnet.features().discovery()
        && path.destination().usualSource == null
        && !path.destination().peer.is(PeerFlag.MULTI_RAIL)
        && !message.isResponse()
        && !message.isReserved()
        && !message.isForwarded()) {
      path.destination().usualSource = path.ni().nid();
    }
    return path;
  }

  /** Whether the last router may send to another interface than the origin chose. */
  private boolean mayChooseAgain(PeerNi destination) {
    boolean dead = !lnet.liveness().isAlive(destination);
    boolean hasChoice = destination.peer.nis.size() > 1;
    PeerNi origin = lnet.peers().find(requireNonNull(message.source));
    boolean unwell =
        origin != null
            && origin.peer.is(PeerFlag.MULTI_RAIL)
            && (dead || !destination.health().isFull());
    if (lnet.has(LnetFix.FORWARD_TO_HEALTHIER_NI, hasChoice && unwell != dead)) {
      return unwell;
    }
    lnet.count(LnetFix.ROUTE_IGNORES_HEALTH, hasChoice && lnet.liveness().isAiling(destination));
    return dead;
  }

  private @Nullable Path onSharedNet(Peer peer) {
    Net net =
        peer.gateway != null
                && peer.is(PeerFlag.RTR_DISCOVERY)
                && message.buffer instanceof OwnBuffer.Ping
                && lnet.has(LnetFix.CHECK_EACH_ROUTER_NET, peer.gateway.checks.size() > 1)
            ? peer.gateway.checkedNet
            : null;
    if (net == null || !lnet.isOn(net) || bestPeerNi(peer, net, null) == null) {
      PeerNi best = bestSharedNet(peer);
      net = best == null ? null : best.nid().net();
    }
    LocalNi ni = net == null ? null : bestNi(net);
    if (net == null || ni == null) {
      return null;
    }
    PeerNi hop = requireNonNull(bestPeerNi(peer, net, ni));
    return new Path(ni, hop, hop);
  }

  private @Nullable PeerNi bestSharedNet(Peer peer) {
    return best(peer.nis, each -> lnet.isOn(each.nid().net()), ranking()::ofSharedNets);
  }

  private @Nullable LocalNi bestNi(Net net) {
    LocalNi best = best(lnet.allInterfaces(), ni -> ni.isOn(net), ranking()::ofLocalNis);
    return best != null
            && best.fatal
            && lnet.features().health()
            && !lnet.has(LnetFix.USE_FATAL_NI, true)
        ? null
        : best;
  }

  private @Nullable PeerNi bestPeerNi(Peer peer, Net net, @Nullable LocalNi from) {
    return best(peer.nis, ni -> ni.isOn(net), (a, b) -> ranking().ofPeerNis(a, b, from));
  }

  /**
   * The peer's best interface among the nets that have routes, or else the one that was asked for.
   */
  private PeerNi onRoutedNet(PeerNi asked) {
    PeerNi net =
        best(asked.peer.nis, ni -> lnet.routes().leadsTo(ni.nid().net()), ranking()::ofRoutedNets);
    return net == null ? asked : requireNonNull(bestPeerNi(asked.peer, net.nid().net(), null));
  }

  private @Nullable Path routed(@Nullable LocalNi from, PeerNi destination) {
    PeerNi hop = message.gateway == null ? null : lnet.peers().find(message.gateway);
    if (hop == null || !hop.peer.isGateway() || hop.nid().equals(destination.nid())) {
      hop = bestGateway(from, destination);
    }
    LocalNi ni = from != null || hop == null ? from : bestNi(hop.nid().net());
    return hop == null || ni == null
        ? noPath(destination, lnet.routes().leadsTo(destination.nid().net()))
        : new Path(ni, hop, destination);
  }

  private @Nullable PeerNi bestGateway(@Nullable LocalNi from, PeerNi destination) {
    LnetFix fix = LnetFix.ROUTE_IGNORES_HEALTH;
    Way best = bestWay(from, destination, lnet.has(fix));
    lnet.count(
        fix,
        lnet.isSwitched(fix) && !Objects.equals(best, bestWay(from, destination, !lnet.has(fix))));
    if (best == null) {
      return null;
    }
    best.route().lastChosen = ++lnet.site().choices;
    return best.hop();
  }

  /** Health either ranks the routes, or takes them down. */
  private @Nullable Way bestWay(@Nullable LocalNi from, PeerNi destination, boolean healthRanks) {
    Way best = null;
    Routes routes = lnet.routes();
    for (Route route : lnet.site().routes) {
      PeerNi hop =
          destination.isOn(route.plan().net()) && routes.isAlive(route, healthRanks)
              ? gatewayNi(route.gateway, from)
              : null;
      Way way = hop == null ? null : new Way(route, hop);
      if (way != null
          && (best == null || ranking().ofWays(way, best, destination, healthRanks) < 0)) {
        best = way;
      }
    }
    return best;
  }

  /** With no source given, any net that we share with the gateway will do. */
  private @Nullable PeerNi gatewayNi(Peer gateway, @Nullable LocalNi from) {
    if (from != null) {
      return bestPeerNi(gateway, from.nid().net(), null);
    }
    PeerNi net = bestSharedNet(gateway);
    return net == null ? null : bestPeerNi(gateway, net.nid().net(), null);
  }

  private @Nullable Path noPath(PeerNi destination, boolean hasRoutes) {
    lnet.note(
        new LnetFact.NoPath(
            message.op,
            message.isForwarded() ? null : message.source,
            destination.nid(),
            hasRoutes));
    return null;
  }

  private Ranking ranking() {
    return new Ranking(lnet, message.op);
  }

  private static <T> @Nullable T best(
      List<T> candidates, Predicate<T> usable, Comparator<T> order) {
    T best = null;
    for (int i = 0; i < candidates.size(); i++) {
      T candidate = candidates.get(i);
      if (usable.test(candidate) && (best == null || order.compare(candidate, best) < 0)) {
        best = candidate;
      }
    }
    return best;
  }
}
