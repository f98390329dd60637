package lnetlab.output.inspect;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.address.OpSelector;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.World;
import lnetlab.explain.FaultTimeline;
import lnetlab.host.OpEvents;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * The state of some nodes at one moment, in the shape of {@code inspection.json}.
 *
 * @param at in seconds
 * @param ended whether the run was over by then, so that this is how it left the nodes
 * @param faults those that were active
 */
public record Inspection(
    int version,
    String scenario,
    BigDecimal at,
    boolean ended,
    List<String> faults,
    List<NodeState> nodes) {
  private static final int FORMAT = 1;

  /** Follows the history for an event of some operations, and for the faults that are active. */
  private static final class Watch implements History {
    private final @Nullable OpSelector selector;
    private final Map<OpEvent, Long> seen = new LinkedHashMap<>();
    private final FaultTimeline faults = new FaultTimeline();

    Watch(@Nullable OpSelector selector) {
      this.selector = selector;
    }

    @Override
    public void add(long time, int node, Fact fact) {
      OpEvent.Occurrence occurrence = selector == null ? null : OpEvents.in(fact);
      if (occurrence != null && selector != null && selector.selects(occurrence.op())) {
        seen.putIfAbsent(occurrence.event(), time);
      }
      faults.add(time, node, fact);
    }
  }

  /**
   * Plays a scenario up to a moment: a time, {@code OP:EVENT} or {@code end}. It throws {@link
   * IllegalArgumentException} if that is none of these, or is an event that never comes.
   */
  public static Inspection of(Scenario scenario, String moment, int[] nodes) {
    int colon = moment.lastIndexOf(':');
    OpEvent event =
        colon < 0 ? null : Names.parse(OpEvent.class, "event", moment.substring(colon + 1));
    long time = colon >= 0 || moment.equals("end") ? Time.NEVER : timeOf(moment);
    Watch watch =
        new Watch(colon < 0 ? null : scenario.ops().select(moment.substring(0, colon).strip()));
    World world = new World(scenario, watch);
    boolean going = true;
    while (going
        && !watch.seen.containsKey(event)
        && (world.nextTime() <= time || world.nextTime() == Time.NEVER)) {
      going = world.run(1);
    }
    if (event != null && !watch.seen.containsKey(event)) {
      throw new IllegalArgumentException(
          "that event never comes; "
              + (watch.seen.isEmpty()
                  ? "the operation never starts"
                  : "the operation has " + Names.list(watch.seen.keySet())));
    }
    long now =
        watch.seen.getOrDefault(event, time == Time.NEVER ? world.scheduler().lastFact() : time);
    return new Inspection(
        FORMAT,
        scenario.name(),
        Time.seconds(now),
        !going,
        watch.faults.inForce().stream()
            .map(each -> scenario.faults().get(each.fault()).summary())
            .toList(),
        IntStream.of(nodes).mapToObj(node -> NodeState.of(scenario, node, now, world)).toList());
  }

  private static long timeOf(String moment) {
    try {
      return Units.duration(moment);
    } catch (IllegalArgumentException bad) {
      throw new IllegalArgumentException(bad.getMessage() + ", or an event like first:posted", bad);
    }
  }

  /** For a terminal. */
  public String text() {
    return scenario
        + " at "
        + at.toPlainString()
        + " s"
        + (ended ? ". The run is over, and this is how it left the nodes.\n" : "\n")
        + faults.stream()
            .map(fault -> "Active: " + Names.printable(fault) + "\n")
            .collect(Collectors.joining())
        + nodes.stream().map(node -> "\n" + node.text()).collect(Collectors.joining());
  }
}
