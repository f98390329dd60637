package lnetlab.scenario.fault;

import java.util.Optional;
import lnetlab.core.address.Nid;
import lnetlab.kernel.HostFault;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;

/**
 * Takes one interface's link down. Its driver may tell LNet, and others notice only the silence.
 */
public record LinkDown(
    @Key(as = Scalar.NID, required = "17@kfi") Nid nid, @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    return planner
        .place()
        .get("nid")
        .check(nid, planner.tables().nodes()::interfaceOf)
        .map(
            link ->
                FaultPlan.inside(
                        new int[] {link.node()},
                        new HostFault.LinkDown(planner.number(), link.index()))
                    .cutting(
                        new Partition(
                            planner.number(),
                            planner.span(),
                            Side.of(link),
                            Side.EVERYWHERE,
                            false)))
        .orElse(FaultPlan.NOTHING);
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.begun();
  }

  @Override
  public String summary() {
    return new Summary(this).add(" of ", nid).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new LinkDown(nid, rewrite.timing(timing));
  }

  static final class Kind implements Rules {
    @Override
    public Class<LinkDown> type() {
      return LinkDown.class;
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
      return "A driver that watches its link sees it fail and return at once, and peers notice only the silence.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(new LinkDown(aim.dice().pick(aim.nids()), aim.span()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          scope
              .members()
              .flatMap(node -> scope.tables().nodes().nids(node).stream())
              .map(nid -> new LinkDown(nid, Timing.ALWAYS))
              .toList(),
          true);
    }
  }
}
