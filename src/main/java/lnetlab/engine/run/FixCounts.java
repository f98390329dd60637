package lnetlab.engine.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.history.FixReached;
import lnetlab.release.Fix;
import lnetlab.scenario.Scenario;

/** How often each fix that was switched by hand made a difference. */
public final class FixCounts {
  private final Map<String, Long> counts = new HashMap<>();

  public void add(FixReached reached) {
    counts.merge(reached.fix(), 1L, Long::sum);
  }

  public void addAll(FixCounts other) {
    other.counts.forEach((fix, count) -> counts.merge(fix, count, Long::sum));
  }

  /** The count of every fix that the scenario switches, by name. */
  public Map<String, Long> of(Scenario scenario) {
    Map<String, Long> all = new TreeMap<>();
    scenario.builds().stream()
        .flatMap(build -> build.switched().stream())
        .map(Fix::toString)
        .forEach(fix -> all.put(fix, counts.getOrDefault(fix, 0L)));
    return all;
  }

  /** A warning for each fix that made no difference. */
  public static List<String> warnings(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() == 0)
        .map(
            entry ->
                "the branch that "
                    + entry.getKey()
                    + " changes was never reached, so this result says nothing about that fix")
        .toList();
  }
}
