package lnetlab.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.SitePlan;

/**
 * Puts the imported nodes in a site, each with its NIDs and with the routes that LNet would add.
 */
final class ImportedNodes {
  private record Way(Net net, Nid gateway) {}

  private record Host(String name, NodeConfig config, Interfaces own) {}

  private final List<Host> hosts = new ArrayList<>();
  private final Set<Nid> owned = new HashSet<>();
  private final Notes notes;

  private ImportedNodes(Notes notes) {
    this.notes = notes;
  }

  static ImportedSite of(
      Map<String, NodeConfig> configs,
      Map<String, List<Address>> addresses,
      NodeReleases releases,
      AddressBook book,
      Notes notes) {
    addresses.values().forEach(own -> own.forEach(address -> book.take(address.value())));
    for (NodeConfig config : new HashSet<>(configs.values())) {
      config.others().forEach(nid -> book.take(nid.address()));
      config.interfaces.stream()
          .flatMap(ni -> Stream.ofNullable(ni.nid()))
          .forEach(nid -> book.take(nid.address()));
    }
    ImportedNodes nodes = new ImportedNodes(notes);
    configs.forEach(
        (name, config) ->
            nodes.hosts.add(
                new Host(
                    name,
                    config,
                    new Interfaces(
                        name,
                        config,
                        releases.of(config),
                        addresses.getOrDefault(name, List.of()),
                        book,
                        notes))));
    nodes.hosts.forEach(host -> nodes.owned.addAll(host.own.nids()));
    nodes.takeRoutersForGateways();
    nodes.takeHostsForPeers();
    ImportedSite site = new ImportedSite();
    nodes.hosts.forEach(host -> nodes.add(host, site));
    return site;
  }

  /** A router's file often has no addresses, while its clients' files name it as their gateway. */
  private void takeRoutersForGateways() {
    List<Host> routers =
        hosts.stream()
            .filter(
                host -> Boolean.TRUE.equals(host.config.forwarding) && host.own.lacksAddresses())
            .toList();
    for (Host user : hosts) {
      for (NodeConfig.Route route : user.config.routes) {
        SitePlan.Route plan = route.plan();
        if (!owned.contains(plan.gateway())
            && user.own.isOn(plan.gateway().net())
            && !user.own.isOn(plan.net())
            && routers.stream().anyMatch(router -> !router.equals(user) && adopts(router, plan))) {
          owned.add(plan.gateway());
        }
      }
    }
  }

  private static boolean adopts(Host router, SitePlan.Route route) {
    Interfaces own = router.own;
    boolean leadsOn =
        own.isOn(route.net())
            || router.config.routes.stream()
                .map(NodeConfig.Route::plan)
                .anyMatch(
                    next ->
                        next.net().equals(route.net())
                            && own.isOn(next.gateway().net())
                            && !next.gateway().sharesNetWith(route.gateway()));
    return leadsOn && own.adopt(route.gateway());
  }

  /** A backup has no addresses either, while the other nodes' backups list that node as a peer. */
  private void takeHostsForPeers() {
    List<NodeConfig> configs = hosts.stream().map(Host::config).distinct().toList();
    Set<Nid> gateways =
        configs.stream()
            .flatMap(config -> config.routes.stream())
            .map(route -> route.plan().gateway())
            .collect(Collectors.toSet());
    List<List<Nid>> peers =
        configs.stream()
            .flatMap(config -> config.peers.stream())
            .map(NodeConfig.Peer::nids)
            .distinct()
            .sorted(Comparator.comparing(nids -> -nids.size()))
            .toList();
    for (boolean exactly : new boolean[] {true, false}) {
      for (Host host : hosts) {
        if (peers.isEmpty() || !host.own.lacksAddresses()) {
          continue;
        }
        Set<Nid> others = host.config.others().collect(Collectors.toSet());
        List<Nid> own = host.own.nids();
        peers.stream()
            .filter(
                peer ->
                    !Collections.disjoint(peer, own)
                        || (host.own.couldBe(peer, exactly)
                            && peer.stream()
                                .noneMatch(
                                    nid ->
                                        owned.contains(nid)
                                            || others.contains(nid)
                                            || gateways.contains(nid))))
            .findFirst()
            .ifPresent(
                peer ->
                    peer.stream()
                        .filter(nid -> !owned.contains(nid) && host.own.adoptFromPeer(nid))
                        .forEach(owned::add));
      }
    }
  }

  private void add(Host host, ImportedSite site) {
    NodeConfig config = host.config;
    Interfaces own = host.own;
    SiteNode node = new SiteNode(host.name, config);
    site.add(node);
    Map<String, String> madeUp = own.complete();
    madeUp.values().forEach(what -> node.comments.add("Made up: " + what + "."));
    node.hasMadeUpAddress = !madeUp.isEmpty();
    if (node.hasMadeUpAddress) {
      notes.warn(
          null,
          node,
          nodes ->
              "%s has made-up addresses for %s; give its own with --address '%s=IP'"
                  .formatted(nodes, Notes.list(madeUp.keySet()), nodes));
    }
    own.nids().forEach(nid -> site.give(node, nid));
    // A node that finds itself among the gateways of the routes option forwards, unless told not
    // to.
    node.forwards =
        config.forwarding != null
            ? config.forwarding
            : config.routes.stream()
                .anyMatch(route -> route.ofModule() && node.nids.contains(route.plan().gateway()));
    Set<Way> ways = new HashSet<>();
    for (NodeConfig.Route route : config.routes) {
      String flaw = flawOf(route.plan(), node, ways);
      if (flaw.isEmpty()) {
        node.routes.add(route.plan());
        node.routeLines.add(route.line());
        continue;
      }
      notes.ignore(
          route.line(),
          "the route to " + route.plan().net() + " through " + route.plan().gateway(),
          flaw);
      if (!route.ofModule() && !node.isOn(route.plan().gateway().net())) {
        notes.alarm(
            route.line(),
            node,
            nodes ->
                "lnetctl refuses this route to %s, since %s has no interface on its gateway's net, %s"
                    .formatted(route.plan().net(), nodes, route.plan().gateway().net()));
      }
    }
  }

  /** Why LNet would not add the route, or nothing if it would. */
  private static String flawOf(SitePlan.Route route, SiteNode node, Set<Way> ways) {
    if (node.nids.contains(route.gateway())) {
      return "the node is that gateway";
    } else if (node.isOn(route.net()) || Values.isLoopback(route.net())) {
      return "the node is on that net";
    } else if (!node.isOn(route.gateway().net())) {
      return "the node is not on the gateway's net";
    }
    return ways.add(new Way(route.net(), route.gateway())) ? "" : "the node already has that route";
  }
}
