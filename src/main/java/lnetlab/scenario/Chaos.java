package lnetlab.scenario;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Field;
import lnetlab.io.Units;
import lnetlab.lnd.Driver;
import lnetlab.lnd.FailPoint;
import lnetlab.net.NodeSet;

/**
 * The faults that a scenario leaves to chance. {@code run} takes one draw, and {@code explore}
 * searches them all.
 *
 * @param nodes the nodes that they may strike
 * @param at when they may first begin
 * @param until when they may last begin, or never if the workload decides
 * @param rate faults a second, or 0 to draw {@code maxFaults} of them
 * @param maxDelay the longest that one lasts
 */
public record Chaos(
    List<FaultKind> kinds,
    int maxFaults,
    NodeSet nodes,
    long at,
    long until,
    double rate,
    long maxDelay) {

  private static final int USUAL_FAULTS = 3;
  private static final int TIMEOUTS_OUTLASTED = 6;

  /**
   * The bounds of a search whose scenario states none. With threads, only their order is searched.
   */
  public static Chaos usual(Scenario scenario) {
    boolean threads = scenario.plans().stream().anyMatch(plan -> plan.memory() != null);
    return new Chaos(
        List.of(FaultKind.DELAY, FaultKind.DROP, FaultKind.PREEMPT),
        threads ? 0 : USUAL_FAULTS,
        NodeSet.ALL,
        0,
        Time.NEVER,
        0,
        usualDelay(scenario.plans().get(0).interfaces(0).get(0).tunables().timeoutSeconds()));
  }

  /** The injection points that chaos uses on a node: those of a NIC that is busy or failing. */
  public static List<FailPoint> failPoints(Stream<Driver> drivers) {
    return drivers
        .distinct()
        .<FailPoint>flatMap(driver -> driver.failPoints().stream())
        .filter(FailPoint::isRoutine)
        .toList();
  }

  private static long usualDelay(int timeoutSeconds) {
    return TIMEOUTS_OUTLASTED * Time.SECOND * Math.min(timeoutSeconds, 1_000_000);
  }

  static Chaos read(Field field, NodeTable nodes, int timeoutSeconds) {
    field.allowing("kinds", "max_faults", "nodes", "at", "until", "rate", "max_delay");
    List<FaultKind> kinds =
        field.get("kinds").items().stream()
            .flatMap(item -> item.choice(FaultKind.class, "kind of fault").stream())
            .distinct()
            .toList();
    if (field.get("kinds").isPresent() && field.get("kinds").items().isEmpty()) {
      field.get("kinds").problem("it is empty; name some, or leave the key out for all");
    }
    double rate = field.get("rate").parse(Units::rate).orElse(0.0);
    Chaos chaos =
        new Chaos(
            kinds.isEmpty()
                ? Stream.of(FaultKind.values())
                    .filter(kind -> nodes.hasSites() || kind.compareTo(FaultKind.LINK_DOWN) < 0)
                    .toList()
                : kinds,
            field
                .get("max_faults")
                .whole(
                    0,
                    FaultReader.MAX_FAULTS / 2,
                    rate > 0 ? FaultReader.MAX_FAULTS / 2 : USUAL_FAULTS),
            nodes.read(field.get("nodes")),
            field.get("at").duration(0),
            field.get("until").duration(Time.NEVER),
            rate,
            field.get("max_delay").positiveDuration(usualDelay(timeoutSeconds)));
    if (chaos.until() <= chaos.at()) {
      field.get("until").problem("it must be later than 'at'");
    }
    return chaos;
  }
}
