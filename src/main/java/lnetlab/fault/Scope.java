package lnetlab.fault;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.net.NodeSet;
import lnetlab.plan.Tables;

/** The nodes that a search may strike, with their links. */
public record Scope(Tables tables, NodeSet nodes) {
  /** Two neighbours, by their names. */
  record Neighbours(List<String> first, List<String> second) {}

  Stream<Integer> members() {
    return IntStream.of(nodes.members(tables.nodes().size())).boxed();
  }

  List<String> named(int node) {
    return List.of(tables.nodes().name(node));
  }

  /** Each link that carries operations, once. */
  Stream<Neighbours> links() {
    return tables.ops().sources().stream()
        .flatMap(tables::hopsOf)
        .filter(hop -> nodes.contains(hop.from()) || nodes.contains(hop.to()))
        .map(
            hop ->
                new Neighbours(
                    named(Math.min(hop.from(), hop.to())), named(Math.max(hop.from(), hop.to()))))
        .distinct();
  }
}
