package lnetlab.engine.assess;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import lnetlab.core.address.InterfaceId;
import lnetlab.result.Assessment;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;

/**
 * A node, a link or a switch, which stands for those that are alike.
 *
 * @param links those that fail with it
 */
record SitePart(
    Assessment.Kind kind, String target, List<String> alike, String role, List<InterfaceId> links) {
  /**
   * One of each class, and one that carries traffic if any does. A client's own failure is no
   * site's matter.
   */
  static List<SitePart> of(Scenario site, Instants traffic) {
    Likeness likeness = new Likeness(site);
    NodeTable nodes = site.nodes();
    BitSet servers = site.servers();
    site.file()
        .files()
        .mds()
        .forEach(
            name -> IntStream.of(nodes.named(name).members(nodes.size())).forEach(servers::set));
    IntFunction<String> role =
        node -> nodes.isRouter(node) ? "router" : servers.get(node) ? "server" : "client";
    List<SitePart> parts = new ArrayList<>();
    likeness.nodes().stream()
        .filter(alike -> !role.apply(alike.get(0)).equals("client"))
        .forEach(
            alike ->
                parts.add(
                    pick(
                        Assessment.Kind.NODE,
                        alike,
                        role.apply(alike.get(0)),
                        nodes::name,
                        node -> nodes.interfacesOf(node).toList(),
                        traffic)));
    likeness
        .links()
        .forEach(
            alike ->
                parts.add(
                    pick(
                        Assessment.Kind.LINK,
                        alike,
                        role.apply(alike.get(0).node()),
                        id -> nodes.directory().nidOf(id).toString(),
                        List::of,
                        traffic)));
    likeness
        .switches()
        .forEach(
            alike ->
                parts.add(
                    pick(
                        Assessment.Kind.SWITCH,
                        alike,
                        "switch",
                        name -> name,
                        name -> requireNonNull(nodes.switches().get(name)),
                        traffic)));
    return parts;
  }

  private static <T> SitePart pick(
      Assessment.Kind kind,
      List<T> alike,
      String role,
      Function<T, String> name,
      Function<T, List<InterfaceId>> links,
      Instants traffic) {
    T one =
        alike.stream()
            .filter(each -> traffic.carryAny(links.apply(each)))
            .findFirst()
            .orElse(alike.get(0));
    return new SitePart(
        kind, name.apply(one), alike.stream().map(name).toList(), role, links.apply(one));
  }
}
