package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.stream.IntStream;
import lnetlab.core.time.Span;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.plan.TimePlanner;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.yaml.Place;

/**
 * A fault of a compiled scenario.
 *
 * @param place its file and line
 * @param drawn whether {@code chaos} or a search added it
 */
public record FaultInfo(
    int number, Fault fault, Edges edges, Span span, FaultPlan plan, String place, boolean drawn) {
  public static final int MAX_FAULTS = 20_000;

  /** Checks and plans a fault. Its times are for the caller to set. */
  public static FaultInfo of(Fault fault, int number, Tables tables, Place place, boolean drawn) {
    Span span = TimeSlot.spanOf(number, requireNonNullElse(fault.timing().every(), 0L));
    fault.timing().check(place);
    return new FaultInfo(
        number,
        fault,
        fault.kind().rules().edges(),
        span,
        fault.plan(new FaultPlanner(tables, place, number, span)),
        place.line(),
        drawn);
  }

  public void readTimes(TimePlanner times, Place at) {
    times.read(null, at, span.at(), 0);
    fault
        .times()
        .forEach(
            (key, when) -> {
              if (key.releases()) {
                times.readRelease(when, at.get(key.name()), key.slot().of(number), number);
              } else {
                times.read(when, at.get(key.name()), key.slot().of(number), 0);
              }
            });
  }

  public FaultKind kind() {
    return fault.kind();
  }

  public String summary() {
    return fault.summary();
  }

  /** The nodes that it acts on from inside, or that it powers off. */
  public int[] nodes() {
    return plan.nodes();
  }

  public boolean actsOn(int node) {
    return IntStream.of(nodes()).anyMatch(each -> each == node);
  }

  /** Whether a fault that holds things comes to an end, by its count or by the time. */
  public boolean holdsOnlySome() {
    return fault.timing().until() != null || fault.persistence() != Persistence.STEADY;
  }
}
