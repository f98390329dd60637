package lnetlab.check;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.State;
import lnetlab.host.RunFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.Evidence;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.Persistence;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.spec.When;

/** Follows the faults, to know which of them still stand in the way when a site's run ends. */
final class LastingFaults implements State {
  /** The faults with edges that have begun and not ended. */
  private final BitSet inForce = new BitSet();

  /**
   * When each fault that could last has last struck, or if it comes in rounds has last ended one.
   */
  private final Map<Integer, Long> lastEffect = new TreeMap<>();

  void note(RunFact.FaultChanged edge, ViolationLog log) {
    FaultInfo fault = log.scenario.faults().get(edge.fault());
    if (edge.active()) {
      inForce.set(edge.fault());
      if (fault.fault().tookEffect(Evidence.ONLY_BEGUN)) {
        lastEffect.put(edge.fault(), 0L);
      }
    } else {
      inForce.clear(edge.fault());
      boolean again = fault.span().every() > 0;
      // A silence is announced only once, however many rounds it has.
      lastEffect.computeIfPresent(
          edge.fault(),
          (number, time) ->
              !again ? null : fault.kind().rules().silences() ? Long.valueOf(log.time) : time);
    }
  }

  void note(FaultFired fired, ViolationLog log) {
    FaultInfo fault = log.scenario.faults().get(fired.fault());
    Persistence persistence = fault.fault().persistence();
    boolean over =
        fault.edges() != Edges.NONE && fault.span().every() == 0 && !inForce.get(fired.fault());
    if (persistence != Persistence.PASSING && !over) {
      lastEffect.put(
          fired.fault(),
          persistence == Persistence.STEADY
                  && fault.edges() != Edges.NONE
                  && fault.span().every() == 0
              ? 0
              : log.time);
    }
  }

  /**
   * Those that go on. One that strikes only now and then must have done so in the second half of
   * the time to settle.
   */
  List<FaultInfo> at(long end, Scenario scenario) {
    long lately = end - scenario.settle() / 2;
    return lastEffect.entrySet().stream()
        .filter(
            effect -> goesOn(scenario.faults().get(effect.getKey()), effect.getValue() >= lately))
        .map(effect -> scenario.faults().get(effect.getKey()))
        .toList();
  }

  private boolean goesOn(FaultInfo fault, boolean struckLately) {
    Timing timing = fault.fault().timing();
    boolean steady = fault.fault().persistence() == Persistence.STEADY;
    if (inForce.get(fault.number())) {
      return steady || struckLately;
    } else if (timing.stop() instanceof When.At
        || (timing.until() != null && timing.every() == null)) {
      return false;
    }
    return struckLately || (steady && timing.every() == null && timing.stop() == null);
  }
}
