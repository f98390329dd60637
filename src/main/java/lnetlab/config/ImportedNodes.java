package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.SitePlan;

/**
 * Puts the imported nodes in a site, each with its NIDs and with the routes that LNet would add.
 */
final class ImportedNodes {
  private record Way(Net net, Nid gateway) {}

  private final Map<NodeConfig, Interfaces> interfaces = new LinkedHashMap<>();
  private final Notes notes;

  private ImportedNodes(Notes notes) {
    this.notes = notes;
  }

  static ImportedSite of(
      List<NodeConfig> configs,
      Map<String, List<Address>> addresses,
      AddressBook book,
      Notes notes) {
    addresses.values().forEach(own -> own.forEach(address -> book.take(address.value())));
    for (NodeConfig config : configs) {
      config.others().forEach(nid -> book.take(nid.address()));
      config.interfaces.stream()
          .flatMap(ni -> Stream.ofNullable(ni.nid()))
          .forEach(nid -> book.take(nid.address()));
    }
    ImportedNodes nodes = new ImportedNodes(notes);
    for (NodeConfig config : configs) {
      nodes.interfaces.put(
          config,
          new Interfaces(config, addresses.getOrDefault(config.name, List.of()), book, notes));
    }
    nodes.takeRoutersForGateways();
    ImportedSite site = new ImportedSite();
    nodes.interfaces.forEach((config, own) -> nodes.add(config, own, site));
    return site;
  }

  /** A router's file often has no addresses, while its clients' files name it as their gateway. */
  private void takeRoutersForGateways() {
    Set<Nid> owned = new HashSet<>();
    interfaces.values().forEach(own -> owned.addAll(own.nids()));
    List<NodeConfig> routers =
        interfaces.keySet().stream()
            .filter(config -> Boolean.TRUE.equals(config.forwarding))
            .toList();
    interfaces.forEach(
        (user, own) -> {
          for (NodeConfig.Route route : user.routes) {
            SitePlan.Route plan = route.plan();
            if (!owned.contains(plan.gateway())
                && own.isOn(plan.gateway().net())
                && !own.isOn(plan.net())
                && routers.stream()
                    .anyMatch(router -> !router.equals(user) && adopts(router, plan))) {
              owned.add(plan.gateway());
            }
          }
        });
  }

  private boolean adopts(NodeConfig router, SitePlan.Route route) {
    Interfaces own = requireNonNull(interfaces.get(router));
    boolean leadsOn =
        own.isOn(route.net())
            || router.routes.stream()
                .map(NodeConfig.Route::plan)
                .anyMatch(
                    next ->
                        next.net().equals(route.net())
                            && own.isOn(next.gateway().net())
                            && !next.gateway().sharesNetWith(route.gateway()));
    return leadsOn && own.adopt(route.gateway());
  }

  private void add(NodeConfig config, Interfaces own, ImportedSite site) {
    SiteNode node = new SiteNode(config.name, config);
    site.add(node);
    node.comments.add("From " + String.join(" and ", config.files) + ".");
    List<String> madeUp = own.complete();
    madeUp.forEach(what -> node.comments.add("Made up: " + what + "."));
    node.hasMadeUpAddress = !madeUp.isEmpty();
    if (node.hasMadeUpAddress) {
      notes.warn(
          "%s has made-up addresses; give its own with --address %s=IP. Made up: %s"
              .formatted(node, node, String.join("; ", madeUp)));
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
        continue;
      }
      notes.ignore(
          route.line(),
          "the route to " + route.plan().net() + " through " + route.plan().gateway(),
          flaw);
      if (!route.ofModule() && !node.isOn(route.plan().gateway().net())) {
        notes.warn(
            route.line(),
            "lnetctl refuses this route to %s, since %s has no interface on its gateway's net, %s"
                .formatted(route.plan().net(), node, route.plan().gateway().net()));
      }
    }
  }

  /** Why LNet would not add the route, or nothing if it would. */
  private static String flawOf(SitePlan.Route route, SiteNode node, Set<Way> ways) {
    if (node.nids.contains(route.gateway())) {
      return node + " is that gateway";
    } else if (node.isOn(route.net()) || Values.isLoopback(route.net())) {
      return node + " is on that net";
    } else if (!node.isOn(route.gateway().net())) {
      return node + " is not on the gateway's net";
    }
    return ways.add(new Way(route.net(), route.gateway())) ? "" : node + " already has that route";
  }
}
