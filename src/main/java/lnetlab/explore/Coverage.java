package lnetlab.explore;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.history.Fact;
import lnetlab.history.History;
import lnetlab.kfilnd.DriverFact;
import lnetlab.kfilnd.StateTable;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.scenario.Scenario;
import lnetlab.workload.OpFact;

/** The pairs of state and event that a search reached, and how many operations it ran. */
final class Coverage implements History {
  private final boolean[] pairs = new boolean[Trail.PAIRS];
  long operations;

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof DriverFact.Handling handling) {
      pairs[Trail.pairOf(handling.state(), handling.event())] = true;
    } else if (fact instanceof OpFact.OpStarted) {
      operations++;
    }
  }

  void addAll(Coverage other) {
    for (int pair = 0; pair < pairs.length; pair++) {
      pairs[pair] |= other.pairs[pair];
    }
    operations += other.operations;
  }

  /** The pairs that the scenario's drivers allow, and that were reached or were not. */
  List<String> list(Scenario scenario, boolean reached) {
    return Stream.of(TnState.values())
        .flatMap(
            state ->
                Stream.of(TnEvent.values())
                    .filter(
                        event ->
                            scenario.drivers().stream()
                                    .anyMatch(driver -> StateTable.allows(driver, state, event))
                                && pairs[Trail.pairOf(state, event)] == reached)
                    .map(event -> state + " " + event))
        .toList();
  }
}
