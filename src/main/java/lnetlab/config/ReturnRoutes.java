package lnetlab.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import lnetlab.core.address.Net;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.lnet.SitePlan;

/** Gives the made-up nodes the shortest routes to each net of an imported node. */
final class ReturnRoutes {
  private static final int MOST_ROUTES = 50_000;

  private final ImportedSite site;

  /** For each router that an imported node uses, its best priority on each net of such a node. */
  private final Map<SiteNode, Map<Net, Integer>> priorities = new HashMap<>();

  private int routes;

  private ReturnRoutes(ImportedSite site) {
    this.site = site;
  }

  static void addTo(ImportedSite site) {
    ReturnRoutes ways = new ReturnRoutes(site);
    Set<Net> nets = new LinkedHashSet<>();
    for (SiteNode node : site.imported()) {
      nets.addAll(node.nets());
      for (SitePlan.Route route : node.routes) {
        site.ownerOf(route.gateway())
            .ifPresent(
                router ->
                    ways.priorities
                        .computeIfAbsent(router, unused -> new HashMap<>())
                        .merge(route.gateway().net(), route.priority(), Math::min));
      }
    }
    nets.forEach(ways::leadTo);
    site.nets().forEach(ways::keepPinged);
  }

  /** A router takes a net for dead if nobody there checks it as a gateway. */
  private void keepPinged(Net net) {
    List<SiteNode> routers = site.unpingedOn(net, site.on(net));
    Optional<SiteNode> host =
        site.on(net).stream().filter(node -> !node.isImported() && !node.forwards).findFirst();
    if (host.isPresent() && !routers.isEmpty()) {
      Net unused =
          IntStream.iterate(999, number -> number + 1)
              .mapToObj(number -> Net.parse(net.type() + number))
              .filter(each -> site.on(each).isEmpty() && !host.get().farNets().contains(each))
              .findFirst()
              .orElseThrow();
      routers.forEach(
          router -> host.get().routes.add(new SitePlan.Route(unused, router.nidOn(net), 1, 0)));
      host.get()
          .comments
          .add(
              "Its route to "
                  + unused
                  + " only makes it ping "
                  + Notes.list(routers)
                  + ", as some node would.");
    }
  }

  /** It spreads out from the net, one router at a time. */
  private void leadTo(Net target) {
    Set<SiteNode> reached = new HashSet<>(site.on(target));
    List<SiteNode> front = site.on(target);
    for (int hops = 1; !front.isEmpty() && hops <= LnetStrings.MOST_HOPS; hops++) {
      Map<Net, List<SiteNode>> routersOn = new LinkedHashMap<>();
      for (SiteNode router : front) {
        for (Net net : router.forwards ? router.nets() : List.<Net>of()) {
          routersOn.computeIfAbsent(net, unused -> new ArrayList<>()).add(router);
        }
      }
      front = new ArrayList<>();
      for (Map.Entry<Net, List<SiteNode>> side : routersOn.entrySet()) {
        for (SiteNode node : site.on(side.getKey())) {
          if (!reached.contains(node)
              && connect(node, target, hops, side.getKey(), side.getValue())) {
            reached.add(node);
            front.add(node);
          }
        }
      }
    }
  }

  private boolean connect(SiteNode node, Net target, int hops, Net side, List<SiteNode> routers) {
    if (node.isImported()) {
      return node.routes.stream()
          .anyMatch(
              route ->
                  route.net().equals(target)
                      && site.ownerOf(route.gateway()).filter(routers::contains).isPresent());
    }
    // Answers go back through the routers that the imported nodes use, as they would at a real
    // site.
    List<SiteNode> used =
        routers.stream().filter(router -> prioritiesOf(router).containsKey(target)).toList();
    for (SiteNode router : used.isEmpty() ? routers : used) {
      node.routes.add(
          new SitePlan.Route(
              target, router.nidOn(side), hops, prioritiesOf(router).getOrDefault(target, 0)));
      if (++routes > MOST_ROUTES) {
        throw new BadInput(
            "the made-up nodes would pass the limit of "
                + Names.count(MOST_ROUTES, "route")
                + "; import fewer peers or gateways");
      }
    }
    return true;
  }

  private Map<Net, Integer> prioritiesOf(SiteNode router) {
    return priorities.getOrDefault(router, Map.of());
  }
}
