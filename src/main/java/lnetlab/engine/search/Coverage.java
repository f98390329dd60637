package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FixReached;
import lnetlab.engine.run.FixCounts;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.FactClass;
import lnetlab.scenario.Scenario;

/** The pairs of state and event that a search reached, the fixes, and its operations. */
final class Coverage implements Walk.Listener {
  /** One example of each pair. Drivers can have the same numbers, so each number has a list. */
  private final List<List<DriverFact.Transition>> pairs =
      Stream.<List<DriverFact.Transition>>generate(List::of)
          .limit(TransitionMarks.PAIRS)
          .collect(Collectors.toCollection(ArrayList::new));

  private final FixCounts fixes = new FixCounts();

  long operations;

  @Override
  public void add(long time, int node, Fact fact, FactClass type) {
    if (fact instanceof OpFact.OpStarted) {
      operations++;
    } else if (type.transition()) {
      add((DriverFact.Transition) fact);
    } else if (fact instanceof FixReached reached) {
      fixes.add(reached);
    }
  }

  private void add(DriverFact.Transition taken) {
    int pair = TransitionMarks.pairOf(taken);
    List<DriverFact.Transition> alike = pairs.get(pair);
    for (int i = 0; i < alike.size(); i++) {
      if (alike.get(i).state().equals(taken.state())
          && alike.get(i).event().equals(taken.event())) {
        return;
      }
    }
    pairs.set(pair, Injection.plus(alike, taken));
  }

  void addAll(Coverage other) {
    other.pairs.forEach(alike -> alike.forEach(this::add));
    fixes.addAll(other.fixes);
    operations += other.operations;
  }

  /** How often each fix that was switched by hand made a difference, on a baseline too. */
  Map<String, Long> fixes(SearchSpace space) {
    Baseline baseline = space.baseline();
    Map<String, Long> counts = new TreeMap<>(baseline == null ? Map.of() : baseline.fixCounts());
    counts.putAll(fixes.of(space.scenario()));
    return counts;
  }

  /** The pairs that the scenario's drivers allow, and that were reached or were not. */
  List<String> list(Scenario scenario, boolean reached) {
    Set<String> taken =
        pairs.stream()
            .flatMap(List::stream)
            .map(TransitionMarks::nameOf)
            .collect(Collectors.toSet());
    return scenario.drivers().stream()
        .flatMap(
            driver ->
                scenario.builds().stream().flatMap(build -> driver.transitions(build).stream()))
        .distinct()
        .filter(pair -> taken.contains(pair) == reached)
        .toList();
  }
}
