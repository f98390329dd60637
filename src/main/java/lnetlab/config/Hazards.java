package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;

/** Warns of what in the imported nodes' configuration will hurt. Made-up nodes give no warning. */
record Hazards(ImportedSite site, Tuning tuning, Notes notes) {
  void warn() {
    for (SiteNode node : site.imported()) {
      checkGateways(node);
      node.farNets().forEach(far -> checkWayBack(node, far));
      checkPeers(node);
      checkOwnSettings(node);
      if (!node.forwards && node.hasMadeUpAddress) {
        checkMayBeGateway(node);
      }
    }
    compare(
        site.imported(),
        Parameter.LNET_TRANSACTION_TIMEOUT,
        "one gives up while the other still tries");
    compare(
        site.imported(), Parameter.LNET_RETRY_COUNT, "one gives up while the other still tries");
    compare(
        site.imported(),
        Parameter.ALIVE_ROUTER_CHECK_INTERVAL,
        "a router may take a net for dead between two pings");
    compare(
        site.imported(),
        Parameter.ROUTER_PING_TIMEOUT,
        "a router may take a net for dead between two pings");
    for (Net net : site.nets()) {
      checkPinged(net);
      compare(
          net, NetSetting.TIMEOUT, "one side closes a connection that the other still waits on");
      compare(
          net,
          NetSetting.PEER_CREDITS,
          Drivers.of(net).negotiatesCredits()
              ? "the lower value limits the traffic between them"
              : "the node with fewer queues its sends sooner");
      compare(net, NetSetting.CREDITS, "the node with fewer queues its sends sooner");
      compare(net, NetSetting.PEER_TIMEOUT, "they take a silent peer for dead at different times");
    }
  }

  private void checkGateways(SiteNode node) {
    for (SitePlan.Route route : node.routes) {
      SiteNode gateway = site.ownerOf(route.gateway()).orElseThrow();
      String start =
          "%s routes to %s through %s (%s), which "
              .formatted(node, route.net(), route.gateway(), gateway);
      if (!gateway.forwards) {
        notes.warn(start + "does not forward; turn routing on there");
      } else if (gateway.isImported()
          && Values.isModelled(route.net())
          && !gateway.isOn(route.net())) {
        if (!site.reaches(gateway, route.net())) {
          notes.warn(start + "is not on " + route.net() + " and has no route that gets there");
        } else if (route.hops() == 1) {
          notes.warn(
              start + "is not on " + route.net() + "; with 1 hop, LNet takes the route for down");
        }
      }
    }
  }

  /** Only its real address could tell a host on two nets from a router that was left off. */
  private void checkMayBeGateway(SiteNode node) {
    site.imported().stream()
        .flatMap(user -> requireNonNull(user.config).routes.stream())
        .map(NodeConfig.Route::plan)
        .filter(route -> node.isOn(route.net()) && node.isOn(route.gateway().net()))
        .filter(route -> site.ownerOf(route.gateway()).filter(SiteNode::isImported).isEmpty())
        .findFirst()
        .ifPresent(
            route ->
                notes.warn(
                    "%s is on both nets of the route to %s through %s, but does not forward; if it is that gateway, say so with --address"
                        .formatted(node, route.net(), route.gateway())));
  }

  private void checkWayBack(SiteNode node, Net far) {
    for (Net exit : ImportedSite.exits(node, far)) {
      List<SiteNode> stranded =
          site.on(far).stream()
              .filter(
                  other ->
                      other.isImported()
                          && !other.sharesNetWith(node)
                          && !site.reaches(other, exit))
              .toList();
      if (!stranded.isEmpty()) {
        notes.warn(
            "%s has a route to %s, but there is no way back: no working route leads from %s to %s"
                .formatted(node, far, Notes.list(stranded), exit));
      }
    }
  }

  /** A router marks a net as down if nobody pings it from there. */
  private void checkPinged(Net net) {
    List<SiteNode> imported = site.on(net).stream().filter(SiteNode::isImported).toList();
    List<SiteNode> routers =
        site.unpingedOn(net, imported).stream().filter(SiteNode::isImported).toList();
    if (!routers.isEmpty() && imported.stream().anyMatch(node -> !node.forwards)) {
      notes.warn(
          "no imported node on %s has %s as a gateway; unless another has, nobody pings it from there, and it marks %s as down"
              .formatted(net, Notes.list(routers), net));
    }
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

  private void checkOwnSettings(SiteNode node) {
    for (Net net : node.nets()) {
      int taken = tuning.get(node, net, NetSetting.PEER_CREDITS);
      int given = tuning.given(node, net, NetSetting.PEER_CREDITS).orElse(taken);
      if (given != taken) {
        notes.warn(
            "%s has peer_credits %d on %s, which %s takes as %d"
                .formatted(node, given, net, Drivers.of(net).name(), taken));
      }
    }

    for (Parameter parameter : List.of(Parameter.PEER_TIMEOUT, Parameter.PEER_BUFFER_CREDITS)) {
      NetSetting setting = Tuning.ofNet(parameter).orElseThrow();
      if (node.forwards
          && node.nets().stream().map(net -> tuning.get(node, net, setting)).distinct().count()
              > 1) {
        notes.warn(
            "the nets of %s differ in %s, but the model has one value for a node, so all have %s"
                .formatted(node, setting, tuning.get(node, parameter)));
      }
    }
  }

  private void compare(List<SiteNode> nodes, Parameter parameter, String harm) {
    compare(nodes, parameter.toString(), node -> tuning.get(node, parameter), harm);
  }

  private void compare(Net net, NetSetting setting, String harm) {
    List<SiteNode> nodes = site.on(net).stream().filter(SiteNode::isImported).toList();
    // A timeout that only follows LNet's parameters has had its warning.
    if (nodes.stream().anyMatch(node -> tuning.given(node, net, setting).isPresent())) {
      String name = setting == NetSetting.TIMEOUT ? "the driver's timeout" : setting.toString();
      compare(nodes, name + " on " + net, node -> tuning.get(node, net, setting), harm);
    }
  }

  private void compare(
      List<SiteNode> nodes, String what, ToIntFunction<SiteNode> value, String harm) {
    Map<Integer, List<SiteNode>> byValue = new LinkedHashMap<>();
    nodes.forEach(
        node ->
            byValue.computeIfAbsent(value.applyAsInt(node), unused -> new ArrayList<>()).add(node));
    if (byValue.size() > 1) {
      notes.warn(
          "nodes disagree on %s (%s), so %s"
              .formatted(
                  what,
                  byValue.entrySet().stream()
                      .map(entry -> entry.getKey() + " on " + Notes.list(entry.getValue()))
                      .collect(Collectors.joining("; ")),
                  harm));
    }
  }
}
