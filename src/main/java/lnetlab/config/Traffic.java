package lnetlab.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.time.Time;

/** Chooses who sends to whom in the made-up workload. */
final class Traffic {
  /** The messages go to the target's NID on {@code net}. */
  record Flow(SiteNode from, SiteNode to, Net net) {
    boolean joins(SiteNode one, SiteNode other) {
      return (from.equals(one) && to.equals(other)) || (from.equals(other) && to.equals(one));
    }
  }

  /** Long enough to see a site through an outage of ten minutes. */
  static final int FILE_IO_SECONDS = 720;

  private static final int MOST_WRITES = 19_200;
  private static final int MOST_FLOWS = 8;

  private final ImportedSite site;
  private final List<Flow> flows = new ArrayList<>();

  private Traffic(ImportedSite site) {
    this.site = site;
  }

  /**
   * Routed traffic comes first. A pair that the routes do not join is left out, unless the user's
   * files mean them to.
   */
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
            .filter(
                node ->
                    site.canTalk(from, node, net)
                        || (from.isImported() && node.isImported() && !from.forwards))
            .findFirst();
    if (to.isPresent() && flows.stream().noneMatch(flow -> flow.joins(from, to.get()))) {
      flows.add(new Flow(from, to.get(), net));
    }
  }

  /** The nodes that write to the servers: those that were imported, or else the made-up hosts. */
  static List<SiteNode> clients(ImportedSite site, ImportOptions options) {
    Set<String> serving = new HashSet<>(options.servers());
    serving.addAll(options.mds());
    List<SiteNode> hosts =
        site.nodes().stream()
            .filter(node -> !node.forwards && !serving.contains(node.name))
            .toList();
    return hosts.stream().anyMatch(SiteNode::isImported)
        ? hosts.stream().filter(SiteNode::isImported).toList()
        : hosts;
  }

  /**
   * The time between two writes of one client to one server, which keeps a large site quick to run.
   */
  static long pace(long pairs) {
    return Math.max(5, Math.min(240, pairs * FILE_IO_SECONDS / MOST_WRITES)) * Time.SECOND;
  }
}
