package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Release;
import lnetlab.scenario.spec.LnetSpec;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Reads how LNet is configured on the nodes that have {@code nids}. */
public final class SitePlanner {
  private final NodeTable nodes;
  private final Place commonPlace;
  private final SoftwarePlanner software;

  /** A command may turn routing on. */
  private final boolean hasCommands;

  private SitePlanner(
      NodeTable nodes, Place commonPlace, SoftwarePlanner software, boolean hasCommands) {
    this.hasCommands = hasCommands;
    this.nodes = nodes;
    this.commonPlace = commonPlace;
    this.software = software;
  }

  /** The plan of each node, or null for one with a single {@code nid}. */
  public static List<@Nullable SitePlan> read(
      NodeTable nodes,
      SoftwarePlanner software,
      LnetSpec common,
      Place place,
      boolean hasCommands) {
    if (!common.settings().isEmpty() && !nodes.hasSites()) {
      place.problem("it applies only to nodes with 'nids', and there are none");
    }
    SitePlanner reader = new SitePlanner(nodes, place, software, hasCommands);
    List<@Nullable SitePlan> plans = new ArrayList<>();
    for (int node = 0; node < nodes.size(); node++) {
      plans.add(reader.read(node, common));
    }
    return plans;
  }

  private @Nullable SitePlan read(int node, LnetSpec common) {
    NodeSpec spec = nodes.spec(node);
    Place place = nodes.place(node);
    if (!nodes.isSite(node)) {
      refuse(place, "lnet", spec.lnet().settings());
      refuse(place, "nets", spec.nets());
      refuse(place, "routes", spec.routes());
      refuse(place, "forwarding", spec.forwarding());
      return null;
    }
    if (node == 0 || !place.equals(nodes.place(node - 1))) {
      checkParameters(common, node);
    }
    List<SitePlan.Route> routes = new ArrayList<>();
    place.get("routes").forEach(spec.routes(), (route, at) -> readRoute(route, at, node, routes));
    return new SitePlan(
        Stream.concat(common.settings().stream(), spec.lnet().settings().stream()).toList(),
        readNets(node, place.get("nets")),
        List.copyOf(routes),
        requireNonNullElse(spec.forwarding(), false));
  }

  /** Refuses what LNet does, at the node's own line if that has a part in it. */
  private void checkParameters(LnetSpec common, int node) {
    LnetSpec own = nodes.spec(node).lnet();
    Release release = software.of(node).build().release();
    ToIntFunction<Parameter> value =
        parameter ->
            own.valueOf(parameter)
                .or(() -> common.valueOf(parameter))
                .orElse(parameter.defaultIn(release));
    Function<Parameter, Place> placeOf =
        parameter ->
            (own.valueOf(parameter).isPresent() ? nodes.place(node).get("lnet") : commonPlace)
                .get(parameter.toString());
    for (Parameter each : Parameter.values()) {
      if (!each.existsIn(release) && own.valueOf(each).or(() -> common.valueOf(each)).isPresent()) {
        placeOf.apply(each).warn(release + " has no such parameter, so it is ignored");
      }
    }
    Parameter timeout = Parameter.LNET_TRANSACTION_TIMEOUT;
    Parameter count = Parameter.LNET_RETRY_COUNT;
    Parameter sensitivity = Parameter.LNET_HEALTH_SENSITIVITY;
    boolean healthOff = value.applyAsInt(sensitivity) == 0;
    // To turn health off also turns off the resends that were set before.
    boolean countedLater =
        own.valueOf(count).isPresent()
            || (common.valueOf(count).isPresent() && own.valueOf(sensitivity).isEmpty());
    if (healthOff && countedLater && value.applyAsInt(count) > 0) {
      placeOf
          .apply(count)
          .problem(
              "LNet refuses resends while %s is 0; make this 0, or leave it out"
                  .formatted(sensitivity));
    } else if (!healthOff && value.applyAsInt(timeout) <= value.applyAsInt(count)) {
      boolean given =
          own.valueOf(timeout).isPresent()
              || (common.valueOf(timeout).isPresent() && own.valueOf(count).isEmpty());
      placeOf
          .apply(given ? timeout : count)
          .problem(
              "LNet refuses a timeout that is not above the count of resends, and %s is %d while %s is %d"
                  .formatted(timeout, value.applyAsInt(timeout), count, value.applyAsInt(count)));
    }
  }

  private List<SitePlan.NetTunables> readNets(int node, Place place) {
    List<SitePlan.NetTunables> nets = new ArrayList<>();
    for (Map.Entry<String, NodeSpec.NetSpec> entry : nodes.spec(node).nets().entrySet()) {
      Place at = place.get(entry.getKey());
      NodeSpec.NetSpec spec = entry.getValue();
      Tunables tunables =
          new Tunables(
                  SoftwarePlanner.wholeSeconds(
                      requireNonNullElse(spec.timeout(), 0L), at.get("timeout")),
                  requireNonNullElse(spec.credits(), 0),
                  requireNonNullElse(spec.peerCredits(), 0))
              .withRetryCount(spec.retryCount());
      at.check(entry.getKey(), name -> newLocalNet(name, node, nets))
          .ifPresent(net -> nets.add(new SitePlan.NetTunables(net, tunables)));
    }
    return List.copyOf(nets);
  }

  private Net newLocalNet(String name, int node, List<SitePlan.NetTunables> earlier) {
    Net net = Net.parse(name);
    if (!nodes.isOn(node, net)) {
      throw new IllegalArgumentException(Names.quote(nodes.name(node)) + " has no NID on " + net);
    }
    if (earlier.stream().anyMatch(each -> each.net().equals(net))) {
      throw new IllegalArgumentException(net + " is here twice; keep one");
    }
    return net;
  }

  private static void refuse(Place place, String key, @Nullable Object value) {
    if (place.has(key, value)) {
      place
          .get(key)
          .problem("only a node with 'nids' has this; write nids: [...] in place of 'nid'");
    }
  }

  private void readRoute(
      NodeSpec.RouteSpec spec, Place place, int node, List<SitePlan.Route> routes) {
    int hops = requireNonNullElse(spec.hops(), SitePlan.HOPS_UNSET);
    if (hops == 0) {
      place.get("hops").problem("a route has at least 1 hop");
    }
    if (nodes.isOn(node, spec.net())) {
      place
          .get("net")
          .problem(
              spec.net()
                  + " is a local net of "
                  + Names.quote(nodes.name(node))
                  + ", and a route leads to a remote one");
    }
    Place list = place.get("gateway");
    for (Nid gateway :
        list.checkEach(spec.gateway(), text -> gateways(text, node)).stream()
            .flatMap(List::stream)
            .toList()) {
      if (routes.stream()
          .anyMatch(route -> route.net().equals(spec.net()) && route.gateway().equals(gateway))) {
        list.problem("there is already a route to " + spec.net() + " through " + gateway);
      }
      if (!nodes.directory().find(gateway).exists()) {
        list.warn(
            "no node has the gateway "
                + gateway
                + ", so the route to "
                + spec.net()
                + " through it stays down");
      } else if (!nodes.isRouter(nodes.interfaceOf(gateway).node()) && !hasCommands) {
        list.warn(
            "the gateway "
                + gateway
                + " does not forward; add forwarding: true to "
                + Names.quote(nodes.name(nodes.interfaceOf(gateway).node())));
      }
      routes.add(
          new SitePlan.Route(spec.net(), gateway, hops, requireNonNullElse(spec.priority(), 0)));
    }
  }

  /** A gateway that is given as a NID need not exist, as on a real site. */
  private List<Nid> gateways(String text, int node) {
    List<Nid> gateways =
        nodes.isNid(text)
            ? NidList.parse(text).nids()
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
