package lnetlab.scenario.fault;

import java.util.List;
import java.util.Optional;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Hold;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.PreemptPoint;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/**
 * Stalls the threads that pass a point. With no {@code by}, each stall lasts as long as the fault.
 */
public record Preempt(
    @Nullable String op,
    @Key(as = Scalar.NODE) List<String> node,
    @Key(as = Scalar.PREEMPT_POINT, required = "allocate") PreemptPoint point,
    @Key(inline = true) Chance chance,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long by,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    Place place = planner.place();
    if (!place.has("node", node) && !place.has("op", op)) {
      place.lacks("op", "first");
    }
    if (!place.has("by", by) && (!place.has("until", timing.until()) || timing.every() != null)) {
      place.problem("say how long: add 'by'" + (timing.every() != null ? "" : " or 'until'"));
    }
    OpSelector ops = planner.ops(op);
    return FaultPlan.inside(
        node.isEmpty() ? planner.nodesOf(ops) : planner.nodes(node),
        new HostFault.Preempt(
            planner.number(),
            planner.span(),
            ops,
            point,
            chance.sampling(this, PacketFilter.ALL, node, null, point),
            by == null ? Hold.until(planner.span().until()) : Hold.lasting(by)));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Persistence persistence() {
    return chance.persistence(true, by);
  }

  @Override
  public String summary() {
    return new Summary(this).add(" at ", point).add(" of ", op).add(" on ", node).toString();
  }

  @Override
  public String shape() {
    return new Summary(this).add(" ", point).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new Preempt(rewrite.op(op), node, point, chance, by, rewrite.timing(timing));
  }

  @Override
  public List<Fault> simpler() {
    return op == null
        ? List.of(new Preempt(op, node, point, chance.withFirstAsNth(), by, timing))
        : List.of(
            new Preempt(op, node, point, chance.withoutNth(), by, timing),
            new Preempt(op, List.of(), point, chance, by, timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<Preempt> type() {
      return Preempt.class;
    }

    @Override
    public Edges edges() {
      return Edges.NONE;
    }

    @Override
    public boolean silences() {
      return false;
    }

    @Override
    public String assumption() {
      return "A thread can stall at that point for as long as the scenario says.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      List<? extends PreemptPoint> points = aim.driver().preemptPoints();
      if (points.isEmpty() || !(aim.onOperation() || aim.transfer().begunByNode())) {
        return Optional.empty();
      }
      // Every send passes the first point, and only another fault leads to the others.
      PreemptPoint point = points.get(0);
      return Optional.of(
          new Preempt(
              aim.onOperation() ? aim.op() : null,
              aim.onOperation() ? List.of() : List.of(aim.node()),
              point,
              Chance.ONCE,
              aim.lasting(),
              aim.waiting()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.OnThreads(
          (op, node, point, chance, released) ->
              new Preempt(op, List.of(node), point, chance, null, Timing.between(null, released)));
    }
  }
}
