package lnetlab.scenario;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import lnetlab.core.time.Time;
import lnetlab.io.Units;
import lnetlab.net.NodeSet;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/**
 * The faults that a scenario leaves to chance. {@code run} takes one draw, and {@code explore}
 * searches them all.
 *
 * @param nodes the nodes that they may strike
 * @param at when they may first begin
 * @param until when they may last begin, or never if the workload decides
 * @param rate faults a second, or 0 to draw {@code maxFaults} of them
 * @param maxDelay the longest that one lasts
 * @param against the change that gives a search its baseline, if it looks for regressions
 */
public record Chaos(
    List<FaultKind> kinds,
    int maxFaults,
    NodeSet nodes,
    long at,
    long until,
    double rate,
    long maxDelay,
    @Nullable Overrides against) {

  private static final int USUAL_FAULTS = 3;
  private static final int TIMEOUTS_OUTLASTED = 6;

  /**
   * The bounds of a search whose scenario states none. With threads, only their order is searched.
   */
  private static Chaos usual(Scenario scenario) {
    boolean threads = scenario.plans().stream().anyMatch(plan -> plan.memory() != null);
    return new Chaos(
        scenario.hasSites() ? FaultKind.USUALLY_SEARCHED_AT_SITES : FaultKind.USUALLY_SEARCHED,
        threads ? 0 : USUAL_FAULTS,
        NodeSet.ALL,
        0,
        Time.NEVER,
        0,
        usualDelay(scenario.plans().get(0).interfaces(0).get(0).tunables().timeoutSeconds()),
        null);
  }

  /** The scenario's own bounds, or the usual ones. */
  public static Chaos of(Scenario scenario) {
    return scenario.chaos() != null ? scenario.chaos() : usual(scenario);
  }

  Chaos against(Overrides change) {
    return new Chaos(kinds, maxFaults, nodes, at, until, rate, maxDelay, change);
  }

  private static long usualDelay(int timeoutSeconds) {
    return TIMEOUTS_OUTLASTED * Time.SECOND * Math.min(timeoutSeconds, 1_000_000);
  }

  static Chaos read(ChaosSpec spec, Place place, NodeTable nodes, int timeoutSeconds) {
    List<FaultKind> usual = nodes.hasSites() ? FaultKind.WITH_SITES : FaultKind.WITHOUT_SITES;
    Chaos chaos =
        new Chaos(
            spec.kinds().isEmpty() ? usual : spec.kinds().stream().distinct().toList(),
            requireNonNullElse(
                spec.maxFaults(), spec.rate() == null ? USUAL_FAULTS : ChaosSpec.MAX_FAULTS),
            nodes.set(spec.nodes(), place.get("nodes")),
            requireNonNullElse(spec.at(), 0L),
            requireNonNullElse(spec.until(), Time.NEVER),
            spec.rate() == null ? 0 : Units.rate(spec.rate()),
            requireNonNullElse(spec.maxDelay(), usualDelay(timeoutSeconds)),
            null);
    if (chaos.until() <= chaos.at()) {
      place.get("until").problem("it must be later than 'at'");
    }
    return chaos;
  }
}
