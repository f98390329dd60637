package lnetlab.scenario.fault;

import java.util.List;
import java.util.Optional;
import lnetlab.kernel.HostFault;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;

/** Stops a host. Its NIC goes on. */
public record Pause(
    @Key(as = Scalar.NODE, required = "client") List<String> node,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    return FaultPlan.inside(
        planner.nodes(node),
        new HostFault.Pause(
            planner.number(),
            timing.until() instanceof When.After && !planner.tables().hasFixedEnd()));
  }

  /** A pause that ends by a trigger reports only then, and a power-off takes that report away. */
  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired() || evidence.lostPowerBeforeItsTrigger();
  }

  @Override
  public Optional<String> whyIdle() {
    return Optional.of("it touched no traffic");
  }

  @Override
  public String summary() {
    return new Summary(this).add(" of ", node).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new Pause(node, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<Pause> type() {
      return Pause.class;
    }

    @Override
    public Edges edges() {
      return Edges.TOLD;
    }

    @Override
    public boolean silences() {
      return true;
    }

    @Override
    public String assumption() {
      return "A host can stop for as long as the scenario says, while its NIC goes on.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(new Pause(List.of(aim.node()), aim.span()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope.members().map(node -> new Pause(scope.named(node), Timing.ALWAYS)).toList(), true);
    }
  }
}
