package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.kernel.HostFault;
import lnetlab.net.Degradation;
import lnetlab.net.Side;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Makes links slow, late or lossy in both directions. Nobody is told. */
public record Degrade(
    @Key(inline = true) LinkChoice links,
    @Key(as = Scalar.BANDWIDTH) @Nullable Long bandwidth,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long latency,
    @Key(as = Scalar.PROBABILITY, help = "The odds that a packet must be sent again.")
        @Nullable Double loss,
    @Key(inline = true) Timing timing)
    implements Fault {
  @Override
  public FaultPlan plan(FaultPlanner planner) {
    Place place = planner.place();
    if (!place.has("bandwidth", bandwidth)
        && !place.has("latency", latency)
        && !place.has("loss", loss)) {
      place.warn("it changes nothing; add 'bandwidth', 'latency' or 'loss'");
    }
    Side side = links.plan(planner);
    long rate = requireNonNullElse(bandwidth, 0L);
    return FaultPlan.inside(
            planner.tables().nodes().membersOf(side).toArray(),
            new HostFault.SlowLink(planner.number(), side, rate))
        .degrading(
            new Degradation(
                planner.number(),
                planner.span(),
                side,
                requireNonNullElse(latency, 0L),
                rate,
                requireNonNullElse(loss, 0.0)));
  }

  @Override
  public boolean tookEffect(Evidence evidence) {
    return evidence.fired();
  }

  @Override
  public Optional<String> whyIdle() {
    return Optional.of("it touched no traffic");
  }

  /** No timeout is shorter than a second. */
  @Override
  public Persistence persistence() {
    return bandwidth == null && loss == null && requireNonNullElse(latency, 0L) < Time.SECOND
        ? Persistence.PASSING
        : Persistence.STEADY;
  }

  @Override
  public String summary() {
    return links.addTo(new Summary(this)).toString();
  }

  @Override
  public Fault rewritten(Rewrite rewrite) {
    return new Degrade(links, bandwidth, latency, loss, rewrite.timing(timing));
  }

  @Override
  public List<Fault> simpler() {
    return Stream.of(
            new Degrade(links, null, latency, loss, timing),
            new Degrade(links, bandwidth, null, loss, timing),
            new Degrade(links, bandwidth, latency, null, timing))
        .filter(each -> each.bandwidth != null || each.latency != null || each.loss != null)
        .map(Fault.class::cast)
        .toList();
  }

  static final class Kind implements Rules {
    private static final long SLOW = 12_500_000;
    private static final long LATE = 100 * Time.MILLISECOND;
    private static final double LOSSY = 0.3;

    @Override
    public Class<Degrade> type() {
      return Degrade.class;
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
      return "A link can turn slow, late or lossy while both of its ends still see it up.";
    }

    @Override
    public Optional<Fault> draw(ChaosTarget aim) {
      return Optional.of(aim.dice().pick(waysOf(LinkChoice.drawn(aim), aim.span())));
    }

    @Override
    public Searching search(Scope scope) {
      return new Searching.BetweenSteps(
          LinkChoice.within(scope).flatMap(links -> waysOf(links, Timing.ALWAYS).stream()).toList(),
          true);
    }

    private static List<Degrade> waysOf(LinkChoice links, Timing timing) {
      return List.of(
          new Degrade(links, SLOW, null, null, timing),
          new Degrade(links, null, LATE, null, timing),
          new Degrade(links, null, null, LOSSY, timing));
    }
  }
}
