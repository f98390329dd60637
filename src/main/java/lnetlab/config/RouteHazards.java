package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.SitePlan;

/** Warns of the imported nodes' routes and peers that will not work. */
final class RouteHazards {
  private record Trip(List<Net> home, Net far, Net exit) {}

  private final ImportedSite site;
  private final Notes notes;
  private final Map<Trip, List<SiteNode>> stranded = new HashMap<>();

  RouteHazards(ImportedSite site, Notes notes) {
    this.site = site;
    this.notes = notes;
  }

  void warn() {
    site.imported().forEach(this::checkDeadGateways);
    Set<SitePlan.Route> toMadeUp =
        site.imported().stream()
            .flatMap(node -> node.routes.stream())
            .filter(route -> site.ownerOf(route.gateway()).filter(SiteNode::isImported).isEmpty())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    for (SiteNode node : site.imported()) {
      checkGateways(node);
      node.farNets().forEach(far -> checkWayBack(node, far));
      checkPeers(node);
      if (!node.forwards && node.hasMadeUpAddress) {
        checkMayBeGateway(node, toMadeUp);
      }
    }
    site.nets().forEach(this::checkPinged);
  }

  private void checkDeadGateways(SiteNode node) {
    Map<Line, Set<Nid>> dead = new LinkedHashMap<>();
    for (int i = 0; i < node.routes.size(); i++) {
      Nid gateway = node.routes.get(i).gateway();
      if (site.ownerOf(gateway).isEmpty()) {
        dead.computeIfAbsent(node.routeLines.get(i), unused -> new LinkedHashSet<>()).add(gateway);
      }
    }
    dead.forEach(
        (line, gateways) -> {
          Net net = gateways.iterator().next().net();
          List<Nid> real =
              site.on(net).stream()
                  .filter(router -> router.forwards && !router.equals(node))
                  .map(router -> router.nidOn(net))
                  .toList();
          notes.alarm(
              line,
              node,
              nodes ->
                  "%s has the gateway %s, which is none of the imported routers, so that route is dead; %s"
                      .formatted(
                          nodes,
                          Notes.names(gateways),
                          real.isEmpty()
                              ? "import that router too"
                              : "they are " + Notes.names(real)));
        });
  }

  private void checkGateways(SiteNode node) {
    for (int i = 0; i < node.routes.size(); i++) {
      SitePlan.Route route = node.routes.get(i);
      SiteNode gateway = site.ownerOf(route.gateway()).orElse(null);
      String flaw = gateway == null ? "" : flawOf(route, gateway);
      if (!flaw.isEmpty()) {
        notes.alarm(
            node.routeLines.get(i),
            node,
            nodes ->
                "%s routes to %s through %s (%s), which %s"
                    .formatted(nodes, route.net(), route.gateway(), gateway, flaw));
      }
    }
  }

  private String flawOf(SitePlan.Route route, SiteNode gateway) {
    if (!gateway.forwards) {
      return "does not forward; turn routing on there";
    }
    if (!gateway.isImported() || gateway.isOn(route.net())) {
      return "";
    }
    if (!site.reaches(gateway, route.net())) {
      return "is not on " + route.net() + " and has no route that gets there";
    }
    return route.hops() == 1
        ? "is not on " + route.net() + "; with 1 hop, LNet takes the route for down"
        : "";
  }

  /** Only its real address could tell a host on two nets from a router that was left off. */
  private void checkMayBeGateway(SiteNode node, Set<SitePlan.Route> toMadeUp) {
    toMadeUp.stream()
        .filter(route -> node.isOn(route.net()) && node.isOn(route.gateway().net()))
        .findFirst()
        .ifPresent(
            route ->
                notes.warn(
                    null,
                    node,
                    nodes ->
                        "%s is on both nets of the route to %s through %s, but does not forward; if it is that gateway, say so with --address"
                            .formatted(nodes, route.net(), route.gateway())));
  }

  private void checkWayBack(SiteNode node, Net far) {
    for (Net exit : ImportedSite.exits(node, far)) {
      List<SiteNode> there =
          stranded.computeIfAbsent(
              new Trip(node.nets(), far, exit),
              unused ->
                  site.on(far).stream()
                      .filter(
                          other ->
                              other.isImported()
                                  && !other.sharesNetWith(node)
                                  && !site.reaches(other, exit))
                      .toList());
      if (!there.isEmpty()) {
        String names = Notes.names(there);
        notes.alarm(
            node.lineOfRouteTo(far),
            node,
            nodes ->
                "%s has a route to %s, but there is no way back: no working route leads from %s to %s"
                    .formatted(nodes, far, names, exit));
      }
    }
  }

  /** A router marks a net as down if nobody pings it from there. */
  private void checkPinged(Net net) {
    List<SiteNode> imported = site.on(net).stream().filter(SiteNode::isImported).toList();
    List<SiteNode> routers =
        site.unpingedOn(net, imported).stream().filter(SiteNode::isImported).toList();
    imported.stream()
        .filter(node -> !node.forwards && !routers.isEmpty())
        .findFirst()
        .ifPresent(
            host ->
                notes.warn(
                    host.routeLines.stream().findFirst().orElse(null),
                    "no imported node on %s has %s as a gateway; unless another has, nobody pings it from there, and it marks %s as down"
                        .formatted(net, Notes.names(routers), net)));
  }

  private void checkPeers(SiteNode node) {
    for (NodeConfig.Peer peer : requireNonNull(node.config).peers) {
      SiteNode owner = site.ownerOf(peer.nids().get(0)).orElse(null);
      if (peer.configured() && owner != null && owner.isImported()) {
        List<Nid> foreign = peer.nids().stream().filter(nid -> !owner.nids.contains(nid)).toList();
        if (!foreign.isEmpty()) {
          notes.warn(
              peer.line(),
              "this peer is " + owner + ", which does not have " + Notes.list(foreign));
        }
      }
    }
  }
}
