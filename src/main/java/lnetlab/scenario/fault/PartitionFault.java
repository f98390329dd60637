package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Cuts the links between two sides. */
public record PartitionFault(
    @Key(as = Scalar.NODE, required = "[[server], [client]]") List<List<String>> between,
    @Key(help = "Cuts only the links from the first side.") @Nullable Boolean oneWay,
    @Key(inline = true) Timing timing)
    implements Fault {
  private boolean isOneWay() {
    return requireNonNullElse(oneWay, false);
  }

  @Override
  public FaultPlan plan(FaultPlanner planner) {
    NodeTable nodes = planner.tables().nodes();
    Place place = planner.place().get("between");
    List<Side> sides = new ArrayList<>();
    place.forEach(between, (names, side) -> sides.add(nodes.side(names, side)));
    if (sides.size() != 2) {
      place.problem("it needs two sides, like [[server], [client]]");
      return FaultPlan.NOTHING;
    }
    nodes
        .membersOf(sides.get(0))
        .boxed()
        .flatMap(nodes::interfacesOf)
        .filter(sides.get(0)::contains)
        .filter(sides.get(1)::contains)
        .findFirst()
        .ifPresent(shared -> place.problem(Names.quote(nodes.name(shared)) + " is on both sides"));
    return FaultPlan.NOTHING.cutting(
        new Partition(planner.number(), planner.span(), sides.get(0), sides.get(1), isOneWay()));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Optional<String> whyIdle() {
    return Optional.of("it touched no traffic");
  }

  @Override
  public String summary() {
    return new Summary(this)
        .add(isOneWay() ? " from " : " between ", between.get(0))
        .add(isOneWay() ? " to " : " and ", between.get(1))
        .toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new PartitionFault(between, oneWay, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<PartitionFault> type() {
      return PartitionFault.class;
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
      return "A path can fail with both ends still seeing their links up.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(
          cut(List.of(aim.node()), List.of(aim.peer()), aim.dice().chance(0.3), aim.span()));
    }

    /** Each link, or one rail of it, can be cut both ways or either one. */
    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          Stream.concat(scope.links(), scope.rails())
              .flatMap(
                  link ->
                      Stream.of(
                          cut(link.first(), link.second(), false, Timing.ALWAYS),
                          cut(link.first(), link.second(), true, Timing.ALWAYS),
                          cut(link.second(), link.first(), true, Timing.ALWAYS)))
              .toList(),
          true);
    }

    private static Fault cut(List<String> from, List<String> to, boolean oneWay, Timing timing) {
      return new PartitionFault(List.of(from, to), oneWay ? Boolean.TRUE : null, timing);
    }
  }
}
