package lnetlab.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.address.Net;

/** Chooses who sends to whom in the made-up workload. */
final class Traffic {
  /** The messages go to the target's NID on {@code net}. */
  record Flow(SiteNode from, SiteNode to, Net net) {
    boolean joins(SiteNode one, SiteNode other) {
      return (from.equals(one) && to.equals(other)) || (from.equals(other) && to.equals(one));
    }
  }

  private static final int MOST_FLOWS = 8;

  private final ImportedSite site;
  private final List<Flow> flows = new ArrayList<>();

  private Traffic(ImportedSite site) {
    this.site = site;
  }

  /** Routed traffic comes first. It leaves out each pair that the routes do not join both ways. */
  static List<Flow> of(ImportedSite site) {
    Traffic traffic = new Traffic(site);
    List<SiteNode> imported = site.imported();
    imported.stream()
        .filter(node -> !node.forwards)
        .forEach(node -> traffic.send(node, node.farNets()));
    imported.stream().filter(node -> node.forwards).forEach(traffic::cross);
    imported.stream()
        .filter(node -> !node.forwards)
        .forEach(node -> traffic.send(node, node.nets()));
    for (SiteNode node : imported) {
      if (traffic.flows.isEmpty()) {
        node.nets().forEach(net -> traffic.add(node, site.on(net).stream(), net));
      }
    }
    return traffic.flows;
  }

  /** Made-up hosts send across an imported router. */
  private void cross(SiteNode router) {
    for (Net net : router.nets()) {
      site.on(net).stream()
          .filter(host -> !host.forwards && !host.isImported() && flows.size() < MOST_FLOWS)
          .findFirst()
          .ifPresent(
              host ->
                  send(
                      host,
                      Stream.concat(router.nets().stream(), router.farNets().stream())
                          .filter(far -> !host.isOn(far))
                          .toList()));
    }
    send(router, router.farNets());
  }

  private void send(SiteNode from, List<Net> nets) {
    for (Net net : nets) {
      add(from, site.on(net).stream().filter(node -> !node.forwards), net);
    }
  }

  private void add(SiteNode from, Stream<SiteNode> candidates, Net net) {
    if (flows.size() == MOST_FLOWS) {
      return;
    }
    Optional<SiteNode> to =
        candidates
            .filter(node -> !node.equals(from))
            .sorted(Comparator.comparing(node -> !node.isImported()))
            .filter(node -> site.canTalk(from, node, net))
            .findFirst();
    if (to.isPresent() && flows.stream().noneMatch(flow -> flow.joins(from, to.get()))) {
      flows.add(new Flow(from, to.get(), net));
    }
  }
}
