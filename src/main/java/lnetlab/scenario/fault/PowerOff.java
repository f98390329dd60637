package lnetlab.scenario.fault;

import java.util.List;
import java.util.Optional;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * Takes everything from a node. It boots afresh at the end, into {@code driver} if that is given.
 */
public record PowerOff(
    @Key(as = Scalar.NODE, required = "client") List<String> node,
    @Nullable DriverSpec driver,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    int[] nodes = planner.nodes(node);
    return FaultPlan.inside(nodes).booting(planner.upgrades(nodes, driver), null);
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.begun();
  }

  @Override
  public String summary() {
    return new Summary(this).add(" of ", node).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new PowerOff(
        node, driver == null ? null : rewrite.drivers().apply(driver), rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<PowerOff> type() {
      return PowerOff.class;
    }

    @Override
    public Edges edges() {
      return Edges.POWER;
    }

    @Override
    public boolean silences() {
      return true;
    }

    @Override
    public String assumption() {
      return "A node can lose power with no warning to its peers, and what it has sent stays on its way.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(new PowerOff(List.of(aim.node()), null, aim.span()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope
              .members()
              .map(node -> new PowerOff(scope.named(node), null, Timing.ALWAYS))
              .toList(),
          true);
    }
  }
}
