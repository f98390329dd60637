package lnetlab.scenario.fault;

import java.util.Optional;
import lnetlab.core.address.Nid;
import lnetlab.kernel.HostFault;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.scenario.spec.Key;

/** Takes links down. Their drivers may tell LNet, and others notice only the silence. */
public record LinkDown(@Key(inline = true) LinkChoice links, @Key(inline = true) Timing timing)
    implements Fault {
  public static LinkDown of(Nid nid, Timing timing) {
    return new LinkDown(LinkChoice.of(nid), timing);
  }

  @Override
  public FaultPlan plan(FaultPlanner planner) {
    Side down = links.plan(planner);
    return FaultPlan.inside(
            planner.tables().nodes().membersOf(down).toArray(),
            new HostFault.LinkDown(planner.number(), down))
        .cutting(new Partition(planner.number(), planner.span(), down, Side.EVERYWHERE, false));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.begun();
  }

  @Override
  public String summary() {
    return links.addTo(new Summary(this)).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new LinkDown(links, rewrite.timing(timing));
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
      return Optional.of(new LinkDown(LinkChoice.drawn(aim), aim.span()));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          LinkChoice.within(scope).map(links -> new LinkDown(links, Timing.ALWAYS)).toList(), true);
    }
  }
}
