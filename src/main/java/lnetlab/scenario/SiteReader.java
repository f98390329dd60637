package lnetlab.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import org.jspecify.annotations.Nullable;

/** Reads how LNet is configured on the nodes that have {@code nids}. */
final class SiteReader {
  private static final int MAX_HOPS = 255;

  private final NodeTable nodes;
  private final List<Parameter.Setting> common;

  SiteReader(NodeTable nodes, Field common) {
    this.nodes = nodes;
    this.common = readSettings(common);
    if (common.isPresent() && !nodes.hasSites()) {
      common.problem("it applies only to nodes with 'nids', and there are none");
    }
  }

  /** Null for a node with one {@code nid}. */
  @Nullable SitePlan read(int node) {
    Field field = nodes.field(node);
    if (!nodes.isSite(node)) {
      Stream.of("lnet", "routes", "forwarding")
          .map(field::get)
          .filter(Field::isPresent)
          .forEach(
              key ->
                  key.problem(
                      "only a node with 'nids' has this; write nids: ["
                          + nodes.nid(node)
                          + "] in place of 'nid'"));
      return null;
    }
    List<SitePlan.Route> routes = new ArrayList<>();
    field.get("routes").items().forEach(route -> readRoute(route, node, routes));
    return new SitePlan(
        Stream.concat(common.stream(), readSettings(field.get("lnet")).stream()).toList(),
        List.copyOf(routes),
        field.get("forwarding").flag(false));
  }

  private static List<Parameter.Setting> readSettings(Field field) {
    field.allowing(Stream.of(Parameter.values()).map(Parameter::toString).toList());
    return Stream.of(Parameter.values())
        .filter(parameter -> field.get(parameter.toString()).isPresent())
        .map(
            parameter ->
                new Parameter.Setting(
                    parameter,
                    field
                        .get(parameter.toString())
                        .whole(parameter.least(), parameter.most(), parameter.least())))
        .toList();
  }

  private void readRoute(Field field, int node, List<SitePlan.Route> routes) {
    field.allowing("net", "gateway", "hops", "priority");
    Optional<Net> net = field.required("net", "o2ib1").parse(Net::parse);
    int hops = field.get("hops").whole(SitePlan.HOPS_UNSET, MAX_HOPS, SitePlan.HOPS_UNSET);
    int priority = field.get("priority").whole(0, Integer.MAX_VALUE, 0);
    if (hops == 0) {
      field.get("hops").problem("a route has 1 to " + MAX_HOPS + " hops");
    }
    if (net.isPresent() && nodes.isOn(node, net.get())) {
      field
          .get("net")
          .problem(
              net.get()
                  + " is a local net of "
                  + Names.quote(nodes.name(node))
                  + ", and a route leads to a remote one");
    }
    for (Field item : field.required("gateway", "router").items()) {
      for (Nid gateway : item.parse(text -> gateways(text, node)).orElse(List.of())) {
        if (routes.stream()
            .anyMatch(
                route -> net.equals(Optional.of(route.net())) && route.gateway().equals(gateway))) {
          item.problem("there is already a route to this net through " + gateway);
        }
        net.ifPresent(remote -> routes.add(new SitePlan.Route(remote, gateway, hops, priority)));
      }
    }
  }

  /** A gateway that is given as a NID need not exist, as on a real site. */
  private List<Nid> gateways(String text, int node) {
    List<Nid> gateways =
        nodes.isNid(text)
            ? List.of(Nid.parse(text))
            : IntStream.of(nodes.named(text).members(nodes.size()))
                .mapToObj(router -> nodes.nidFacing(router, node).orElse(nodes.nid(router)))
                .toList();
    for (Nid gateway : gateways) {
      if (nodes.nids(node).contains(gateway)) {
        throw new IllegalArgumentException(
            Names.quote(nodes.name(node)) + " cannot be its own gateway");
      }
      if (!nodes.isOn(node, gateway.net())) {
        throw new IllegalArgumentException(
            "the gateway "
                + gateway
                + " is on no net of "
                + Names.quote(nodes.name(node))
                + "; a gateway must be a neighbour");
      }
    }
    return gateways;
  }
}
