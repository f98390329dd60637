package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FailPoint;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.Terms;
import org.jspecify.annotations.Nullable;

/** Sets Lustre's own {@code fail_loc} and {@code fail_val}. */
public record FailLocFault(
    @Key(as = Scalar.NODE, required = "client") List<String> node,
    @Key(as = Scalar.FAIL_LOC, required = "0xF10D") String failLoc,
    @Key(least = -1) @Nullable Integer failVal,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    return FaultPlan.inside(
        planner.nodes(node),
        new HostFault.SetFailLoc(
            planner.number(), Terms.failLoc(failLoc), requireNonNullElse(failVal, 0)));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Persistence persistence() {
    int flags = Terms.failLoc(failLoc);
    if ((flags & FailLoc.ONCE) != 0 && timing.every() == null) {
      return Persistence.PASSING;
    }
    return (flags & FailLoc.FLAGS & ~FailLoc.SKIP) != 0
        ? Persistence.INTERMITTENT
        : Persistence.STEADY;
  }

  @Override
  public String summary() {
    int value = Terms.failLoc(failLoc);
    int flags = value & FailLoc.FLAGS;
    FailPoint point =
        Drivers.failPoints().stream()
            .filter(each -> each.code() == value - flags)
            .findFirst()
            .orElseThrow();
    return new Summary(this)
        .add(" ", point.name())
        .add("|", flags == 0 ? null : "0x%X".formatted(flags))
        .add(" on ", node)
        .toString();
  }

  @Override
  public String shape() {
    return new Summary(this).add(" ", failLoc).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new FailLocFault(node, failLoc, failVal, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<FailLocFault> type() {
      return FailLocFault.class;
    }

    @Override
    public Edges edges() {
      return Edges.TOLD_LATEST;
    }

    @Override
    public boolean silences() {
      return false;
    }

    @Override
    public String assumption() {
      return "What `fail_loc` injects can also come from a NIC that is busy, slow or failing.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      List<String> points =
          aim.driver().failPoints().stream()
              .filter(
                  point -> point.isPassedBy(aim.transfer().begunByNode(), aim.transfer().bulk()))
              .map(FailPoint::toString)
              .toList();
      return points.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new FailLocFault(List.of(aim.node()), aim.dice().pick(points), null, aim.span()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope
              .members()
              .flatMap(
                  node ->
                      routinePoints(
                              scope.tables().nodes().nids(node).stream()
                                  .map(nid -> Drivers.of(nid.net())))
                          .stream()
                          .map(
                              point ->
                                  new FailLocFault(scope.named(node), point, null, Timing.ALWAYS)))
              .toList(),
          true);
    }

    /** Those of a NIC that is busy or failing. */
    private static List<String> routinePoints(Stream<Driver> drivers) {
      return drivers
          .distinct()
          .<FailPoint>flatMap(driver -> driver.failPoints().stream())
          .filter(FailPoint::isRoutine)
          .map(FailPoint::toString)
          .toList();
    }
  }
}
