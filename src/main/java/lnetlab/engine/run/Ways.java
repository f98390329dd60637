package lnetlab.engine.run;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.fault.FaultInfo;
import lnetlab.fault.FaultPlan;
import lnetlab.kernel.HostFault;
import lnetlab.net.Side;
import lnetlab.plan.Hops;
import lnetlab.plan.OpTable;
import lnetlab.scenario.Scenario;

/** The hops that each operation's messages may take, and the faults that lie on them. */
public final class Ways {
  private final Scenario scenario;
  private final Int2ObjectOpenHashMap<List<Hops.Hop>> byStream = new Int2ObjectOpenHashMap<>(2);

  public Ways(Scenario scenario) {
    this.scenario = scenario;
  }

  private List<Hops.Hop> of(OpId op) {
    return byStream.computeIfAbsent(op.stream(), unused -> find(scenario.ops().sourceOf(op)));
  }

  private List<Hops.Hop> find(OpTable.Source source) {
    StreamPlan.FileTarget file = source.plan().file();
    return IntStream.of(file == null ? new int[] {source.plan().target()} : file.servers())
        .mapToObj(target -> scenario.tables().hops().between(source.initiator(), target))
        .flatMap(List::stream)
        .toList();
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
    return of(op).stream()
        .anyMatch(
            hop ->
                actsBetween(
                    fault,
                    hop.from(),
                    hop.to(),
                    (one, other) -> one.touches(hop.from()) && other.touches(hop.to())));
  }

  /** The same for the link between two interfaces. */
  static boolean reaches(FaultInfo fault, InterfaceId from, InterfaceId to) {
    return actsBetween(
        fault, from.node(), to.node(), (one, other) -> one.contains(from) && other.contains(to));
  }

  private static boolean actsBetween(
      FaultInfo fault, int from, int to, BiPredicate<Side, Side> joins) {
    FaultPlan plan = fault.plan();
    BiPredicate<Side, Side> eitherWay = joins.or((one, other) -> joins.test(other, one));
    if (!plan.partitions().isEmpty()) {
      return plan.partitions().stream().anyMatch(cut -> eitherWay.test(cut.first(), cut.second()));
    }
    for (HostFault inside : plan.inside()) {
      if (inside instanceof HostFault.ConnectionReset reset) {
        return eitherWay.test(reset.first(), reset.second());
      }
    }
    return fault.actsOn(from) || fault.actsOn(to);
  }
}
