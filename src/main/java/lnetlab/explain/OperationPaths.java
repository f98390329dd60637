package lnetlab.explain;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.Hops;
import lnetlab.scenario.plan.OpTable;

/** The hops that each operation's messages may take, and the faults that lie on them. */
public final class OperationPaths {
  private final Scenario scenario;
  private final Int2ObjectOpenHashMap<List<Hops.Hop>> byStream = new Int2ObjectOpenHashMap<>(2);

  public OperationPaths(Scenario scenario) {
    this.scenario = scenario;
  }

  private List<Hops.Hop> of(OpId op) {
    return byStream.computeIfAbsent(op.stream(), unused -> find(scenario.ops().sourceOf(op)));
  }

  private List<Hops.Hop> find(OpTable.Source source) {
    return scenario.tables().hopsOf(source).toList();
  }

  boolean passes(OpId op, int node) {
    return of(op).stream().anyMatch(hop -> hop.from() == node || hop.to() == node);
  }

  /** Whether two operations may cross one link, in either direction. */
  boolean meet(OpId one, OpId other) {
    for (Hops.Hop hop : of(one)) {
      for (Hops.Hop its : of(other)) {
        if (hop.equals(its) || (hop.from() == its.to() && hop.to() == its.from())) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a fault with a beginning and an end acts on a node or a link that it could use. */
  public boolean reaches(FaultInfo fault, OpId op) {
    return of(op).stream().anyMatch(hop -> fault.plan().actsBetween(hop.from(), hop.to()));
  }
}
