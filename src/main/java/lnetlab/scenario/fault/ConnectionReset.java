package lnetlab.scenario.fault;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.net.Side;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;

/** Resets the connections between two sides when it begins. */
public record ConnectionReset(
    @Key(as = Scalar.NODE, required = "client") List<String> from,
    @Key(as = Scalar.NODE, required = "server") List<String> to,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    NodeTable nodes = planner.tables().nodes();
    Side first = nodes.side(from, planner.place().get("from"));
    Side second = nodes.side(to, planner.place().get("to"));
    return FaultPlan.inside(
        IntStream.concat(nodes.membersOf(first), nodes.membersOf(second)).distinct().toArray(),
        new HostFault.ConnectionReset(planner.number(), first, second));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Optional<String> whyIdle() {
    return Optional.of("they had no connection");
  }

  @Override
  public Persistence persistence() {
    return timing.every() == null ? Persistence.PASSING : Persistence.INTERMITTENT;
  }

  @Override
  public String summary() {
    return new Summary(this).add(" from ", from).add(" to ", to).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new ConnectionReset(from, to, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<ConnectionReset> type() {
      return ConnectionReset.class;
    }

    @Override
    public Edges edges() {
      return Edges.TOLD;
    }

    @Override
    public boolean silences() {
      return false;
    }

    @Override
    public String assumption() {
      return "A connection can be reset at any moment, which loses what it has not delivered.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return aim.driver() instanceof ConnectedDriver
          ? Optional.of(
              new ConnectionReset(List.of(aim.node()), List.of(aim.peer()), aim.onceConnected()))
          : Optional.empty();
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope
              .connections()
              .map(link -> new ConnectionReset(link.first(), link.second(), Timing.ALWAYS))
              .toList(),
          false);
    }
  }
}
