package lnetlab.scenario.fault;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.net.NodeSet;
import lnetlab.scenario.plan.Hops;
import lnetlab.scenario.plan.Tables;

/** The nodes that a search may strike, with their links. */
public record Scope(Tables tables, NodeSet nodes) {
  /** Two neighbours, by their names or NIDs. */
  record Neighbours(List<String> first, List<String> second) {}

  Stream<Integer> members() {
    return IntStream.of(nodes.members(tables.nodes().size())).boxed();
  }

  List<String> named(int node) {
    return List.of(tables.nodes().name(node));
  }

  /** Each interface that is one of several rails to a neighbour, with that neighbour. */
  Stream<Neighbours> rails() {
    return hops()
        .flatMap(
            hop -> Stream.concat(railsOf(hop.from(), hop.to()), railsOf(hop.to(), hop.from())));
  }

  private Stream<Neighbours> railsOf(int node, int neighbour) {
    List<Nid> facing = tables.nodes().nidsFacing(node, neighbour);
    return facing.size() < 2
        ? Stream.empty()
        : facing.stream().map(nid -> new Neighbours(List.of(nid.toString()), named(neighbour)));
  }

  /** Each link that carries operations, once. */
  Stream<Neighbours> links() {
    return hops().map(this::named);
  }

  /** Those of the links on which a driver keeps connections. */
  Stream<Neighbours> connections() {
    return hops()
        .filter(
            hop ->
                tables.nodes().nidsFacing(hop.from(), hop.to()).stream()
                    .anyMatch(nid -> Drivers.of(nid.net()) instanceof ConnectedDriver))
        .map(this::named);
  }

  private Neighbours named(Hops.Hop hop) {
    return new Neighbours(named(hop.from()), named(hop.to()));
  }

  private Stream<Hops.Hop> hops() {
    return tables.ops().sources().stream()
        .flatMap(tables::hopsOf)
        .filter(hop -> nodes.contains(hop.from()) || nodes.contains(hop.to()))
        .map(hop -> new Hops.Hop(Math.min(hop.from(), hop.to()), Math.max(hop.from(), hop.to())))
        .distinct();
  }
}
