package lnetlab.check;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.history.History;
import lnetlab.lnet.PathStatus;
import lnetlab.lnet.SitePlan;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.OpTable;

/**
 * Where messages could go at the end of a site's run, by its links and its tables of routes,
 * whatever the nodes believe. Traffic runs between hosts, and to or from a router only if the
 * workload says so.
 */
final class WorkingPaths {
  private final Scenario scenario;
  private final Map<Integer, PathStatus> standings;
  private final List<FaultInfo> faults;
  private final Directory directory;
  private final BitSet hosts = new BitSet();

  /** For each net, the hosts whose traffic to it can pass each router. */
  private final Map<Net, Map<Integer, BitSet>> carriers = new HashMap<>();

  /** A node with no standing is off, paused or halted. The faults are those that go on. */
  WorkingPaths(Scenario scenario, Map<Integer, PathStatus> standings, List<FaultInfo> faults) {
    this.scenario = scenario;
    this.standings = standings;
    this.faults = faults;
    directory = scenario.nodes().directory();
    standings.forEach((node, standing) -> hosts.set(node, !standing.routing()));
    for (OpTable.Source source : scenario.ops().sources()) {
      hosts.set(source.initiator());
      hosts.set(source.plan().target());
    }
  }

  /** Whether this keeps some traffic from a path that works. */
  boolean suffersFrom(int node, PathStatus.Refusal refusal) {
    Nid nid = refusal.nid();
    int other = directory.find(nid).exists() ? directory.find(nid).node() : History.NO_NODE;
    if (!standings.containsKey(other)
        || (refusal.curable() && standing(other).up().contains(nid))) {
      return false;
    }
    return switch (refusal.subject()) {
      case INTERFACE ->
          standings.keySet().stream()
              .anyMatch(neighbour -> neighbour != node && joins(neighbour, nid));
      // A gateway's rail is back in use as soon as it brings any message, so only a host's counts.
      case PEER -> hosts.get(node) && hosts.get(other) && converse(node, nid);
      case DESTINATION ->
          hosts.get(other)
              && joins(node, nid)
              && originsAt(node, nid.net())
                  .anyMatch(origin -> origin != other && answers(other, origin));
      case ROUTE ->
          joins(node, nid)
              && isUsed(node, refusal.net(), other)
              && isPingedFrom(other, refusal.net());
    };
  }

  /** Whether the node has traffic for some host on this net that the gateway can take there. */
  private boolean isUsed(int node, Net net, int gateway) {
    return standing(gateway).routing()
        && hosts.stream()
            .filter(target -> target != node && target != gateway && standings.containsKey(target))
            .anyMatch(
                target ->
                    standing(target).usable().stream()
                            .anyMatch(nid -> nid.net().equals(net) && reaches(gateway, nid))
                        && originsAt(node, net)
                            .anyMatch(origin -> origin != target && answers(target, origin)));
  }

  /** A router rightly reports a net of its own as DOWN if nobody there has it as a gateway. */
  private boolean isPingedFrom(int router, Net net) {
    return !scenario.nodes().isOn(router, net)
        || standing(router).up().stream().anyMatch(nid -> nid.net().equals(net));
  }

  private boolean converse(int node, Nid nid) {
    return reaches(node, nid) && answers(directory.find(nid).node(), node);
  }

  private boolean answers(int target, int origin) {
    return standing(origin).usable().stream().anyMatch(nid -> reaches(target, nid));
  }

  /** A router drops what comes to it on one interface and is addressed to another. */
  private boolean reaches(int from, Nid nid) {
    int owner = directory.find(nid).node();
    return passedBy(from, nid.net(), owner).stream().anyMatch(last -> joins(last, nid));
  }

  /** The hosts whose traffic for this net can get to the node, itself included. */
  private IntStream originsAt(int node, Net net) {
    return carriers
        .computeIfAbsent(net, this::findCarriers)
        .getOrDefault(node, new BitSet())
        .stream();
  }

  private Map<Integer, BitSet> findCarriers(Net net) {
    Map<Integer, BitSet> origins = new HashMap<>();
    hosts.stream()
        .filter(standings::containsKey)
        .forEach(
            host ->
                passedBy(host, net, History.NO_NODE)
                    .forEach(
                        node -> origins.computeIfAbsent(node, unused -> new BitSet()).set(host)));
    return origins;
  }

  /**
   * A node, and the routers that its messages for a net can get to without passing that other node.
   */
  private Set<Integer> passedBy(int from, Net net, int avoided) {
    return along(
        from,
        net,
        (node, route) -> {
          int gateway = gatewayOf(route);
          return gateway != avoided
              && standings.containsKey(gateway)
              && standing(gateway).routing()
              && leadsOn(node, route);
        });
  }

  private Set<Integer> along(int from, Net net, BiPredicate<Integer, SitePlan.Route> taken) {
    Set<Integer> seen = new LinkedHashSet<>(List.of(from));
    for (Deque<Integer> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      int node = open.remove();
      for (SitePlan.Route route : routesOf(node)) {
        if (route.net().equals(net) && taken.test(node, route) && seen.add(gatewayOf(route))) {
          open.add(gatewayOf(route));
        }
      }
    }
    return seen;
  }

  /** A node knows a gateway's other rails only while that answers its checks. */
  private boolean leadsOn(int node, SitePlan.Route route) {
    return joins(node, route.gateway())
        || (!standing(node)
                .refusals()
                .contains(
                    new PathStatus.Refusal(
                        PathStatus.Subject.ROUTE, route.gateway(), route.net(), 0, false))
            && standing(gatewayOf(route)).usable().stream().anyMatch(nid -> joins(node, nid)));
  }

  /** Whether a link that works leads from the node straight to this NID. */
  private boolean joins(int node, Nid nid) {
    InterfaceId to = directory.find(nid);
    return works(to)
        && scenario
            .nodes()
            .interfacesOf(node)
            .anyMatch(from -> directory.nidOf(from).sharesNetWith(nid) && works(from, to));
  }

  private boolean works(InterfaceId from, InterfaceId to) {
    return works(from)
        && works(to)
        && faults.stream().noneMatch(fault -> fault.plan().actsBetween(from, to));
  }

  private boolean works(InterfaceId id) {
    PathStatus standing = id.exists() ? standings.get(id.node()) : null;
    return standing != null
        && !standing.injecting()
        && standing.usable().contains(directory.nidOf(id));
  }

  /** Whether anything that goes on lies on some way between two nodes, in either direction. */
  boolean isObstructed(int one, int other) {
    Set<Integer> onTheWay = new LinkedHashSet<>();
    BiPredicate<Integer, SitePlan.Route> any = (node, route) -> gatewayOf(route) != History.NO_NODE;
    scenario.nodes().nids(other).forEach(nid -> onTheWay.addAll(along(one, nid.net(), any)));
    scenario.nodes().nids(one).forEach(nid -> onTheWay.addAll(along(other, nid.net(), any)));
    return onTheWay.stream()
        .anyMatch(from -> onTheWay.stream().anyMatch(to -> from < to && hasBrokenLink(from, to)));
  }

  /** Whether any link between two nodes does not work. */
  boolean hasBrokenLink(int one, int other) {
    return scenario
        .nodes()
        .interfacesOf(one)
        .anyMatch(
            from ->
                scenario
                    .nodes()
                    .interfacesOf(other)
                    .anyMatch(
                        to ->
                            directory.nidOf(from).sharesNetWith(directory.nidOf(to))
                                && !works(from, to)));
  }

  private List<SitePlan.Route> routesOf(int node) {
    SitePlan site = scenario.plans().get(node).site();
    return site == null || !standings.containsKey(node)
        ? List.of()
        : standing(node).routes(site.routes());
  }

  private int gatewayOf(SitePlan.Route route) {
    InterfaceId gateway = directory.find(route.gateway());
    return gateway.exists() ? gateway.node() : History.NO_NODE;
  }

  private PathStatus standing(int node) {
    return requireNonNull(standings.get(node));
  }
}
