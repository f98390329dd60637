package lnetlab.scenario.fault;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;
import lnetlab.host.Software;
import lnetlab.net.NodeSet;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the names of one fault, and notes their problems at its place.
 *
 * @param number the fault's position in the scenario
 */
public record FaultPlanner(Tables tables, Place place, int number, Span span) {
  /** With no names, it is every node. */
  NodeSet nodeSet(String key, List<String> names) {
    return tables.nodes().set(names, place.get(key));
  }

  int[] nodes(List<String> names) {
    return tables.nodes().members(names, place.get("node"));
  }

  /** What each of these nodes boots into. With no driver, none changes. */
  Map<Integer, Software> upgrades(int[] nodes, @Nullable DriverSpec driver) {
    Map<Integer, Software> upgrades = new TreeMap<>();
    if (driver != null) {
      IntStream.of(nodes)
          .forEach(
              node -> upgrades.put(node, tables.software().of(node, driver, place.get("driver"))));
    }
    return upgrades;
  }

  OpSelector ops(@Nullable String op) {
    return tables.ops().read(op, place.get("op"));
  }

  /** The nodes at which the selected operations can have transactions, routers included. */
  int[] nodesOf(OpSelector selector) {
    if (selector.equals(OpSelector.ANY)) {
      return new int[0];
    }
    return tables
        .ops()
        .sources()
        .subList(selector.firstStream(), selector.firstStream() + selector.streams())
        .stream()
        .flatMap(tables::hopsOf)
        .flatMapToInt(hop -> IntStream.of(hop.from(), hop.to()))
        .distinct()
        .toArray();
  }

  /** The named time at which the fault lets go of what it holds. */
  int release() {
    return TimeSlot.FAULT_RELEASE.of(number);
  }
}
