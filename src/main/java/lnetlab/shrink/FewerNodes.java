package lnetlab.shrink;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lnetlab.core.address.Net;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.spec.NidList;

/** Takes a node out of a site. */
final class FewerNodes {
  private FewerNodes() {}

  /**
   * A router takes the routes through it along. The last node behind a route stays, since a router
   * marks an empty net DOWN, which would be another story.
   */
  static Optional<ScenarioFile> without(String name, ScenarioFile file) {
    Set<String> aliases = new HashSet<>(List.of(name));
    NidList.allOf(requireNonNull(file.nodes().get(name)).nids())
        .forEach(nid -> aliases.add(nid.toString()));
    ScenarioFile smaller =
        file.edit(
            draft -> {
              draft.nodes.remove(name);
              draft.nodes.replaceAll((other, node) -> node.withoutGateways(aliases));
            });
    return Optional.of(smaller).filter(each -> emptyNets(file).containsAll(emptyNets(each)));
  }

  /** The nets that a route leads to, and that have only routers on them. */
  private static Set<Net> emptyNets(ScenarioFile file) {
    Set<Net> nets = new HashSet<>();
    file.nodes().values().forEach(node -> node.routes().forEach(route -> nets.add(route.net())));
    file.nodes().values().stream()
        .filter(node -> !Boolean.TRUE.equals(node.forwarding()))
        .forEach(node -> NidList.allOf(node.nids()).forEach(nid -> nets.remove(nid.net())));
    return nets;
  }
}
