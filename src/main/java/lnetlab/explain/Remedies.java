package lnetlab.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.kfilnd.Driver;
import lnetlab.kfilnd.Fix;
import lnetlab.kfilnd.Release;
import lnetlab.run.Outcome;
import lnetlab.run.Progress;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.sim.Sim;
import org.jspecify.annotations.Nullable;

/**
 * What makes a violated scenario safe, found by trying.
 *
 * @param minimal each set of fixes that does it, and that holds no smaller such set
 * @param largestTried every set up to this size was tried
 * @param firstSafe the oldest release after the scenario's own on which it is safe
 */
public record Remedies(List<List<Fix>> minimal, int largestTried, @Nullable Release firstSafe) {
  private static final int LARGEST_SET = 3;

  /** A bound on the work, as facts played in all, so that a long run is not played 500 times. */
  private static final long BUDGET = 60_000_000;

  /** Whether the run has a violation that the driver could have a part in. */
  public static boolean apply(Outcome outcome) {
    return outcome.result().kinds().stream().anyMatch(kind -> !kind.isAboutMemory());
  }

  /** Tries released fixes, and candidates only if those do not help. */
  public static Remedies find(Outcome violated, Progress progress) {
    Scenario scenario = violated.scenario();
    long runs =
        BUDGET
            / (violated.facts() + 100L * scenario.nodes().size() + 200L * scenario.faults().size());
    List<Fix> missing =
        Stream.of(Fix.values())
            .filter(fix -> scenario.drivers().stream().anyMatch(driver -> !driver.has(fix)))
            .toList();
    List<Fix> released = missing.stream().filter(fix -> fix.since().isPresent()).toList();
    Remedies found = among(released, scenario, runs, progress);
    if (found.minimal.isEmpty() && released.size() < missing.size()) {
      found = among(missing, scenario, runs, progress);
    }
    Release oldest =
        scenario.drivers().stream()
            .map(Driver::release)
            .min(Comparator.naturalOrder())
            .orElseThrow();
    Release firstSafe =
        Stream.of(Release.values())
            .filter(
                release ->
                    runs >= Release.values().length
                        && release.compareTo(oldest) > 0
                        && isSafe(scenario, Overrides.release(release)))
            .findFirst()
            .orElse(null);
    return new Remedies(found.minimal, found.largestTried, firstSafe);
  }

  private static Remedies among(List<Fix> fixes, Scenario scenario, long runs, Progress progress) {
    List<List<Fix>> minimal = new ArrayList<>();
    List<List<Fix>> failed = List.of(List.of());
    long left = runs;
    for (int size = 1; size <= LARGEST_SET; size++) {
      List<List<Fix>> sets =
          failed.stream()
              .flatMap(set -> extensions(set, fixes))
              .filter(set -> minimal.stream().noneMatch(set::containsAll))
              .toList();
      left -= sets.size();
      if (left < 0) {
        return new Remedies(minimal, size - 1, null);
      }
      failed = new ArrayList<>();
      for (int i = 0; i < sets.size(); i++) {
        progress.report("Trying fixes", i, sets.size());
        (isSafe(scenario, Overrides.adding(sets.get(i))) ? minimal : failed).add(sets.get(i));
      }
    }
    return new Remedies(minimal, LARGEST_SET, null);
  }

  private static Stream<List<Fix>> extensions(List<Fix> set, List<Fix> fixes) {
    return fixes.stream()
        .filter(fix -> set.isEmpty() || fix.compareTo(set.get(set.size() - 1)) > 0)
        .map(fix -> Stream.concat(set.stream(), Stream.of(fix)).toList());
  }

  private static boolean isSafe(Scenario scenario, Overrides overrides) {
    return Sim.run(scenario.with(overrides)).result().isSafe();
  }

  /** One sentence on the fixes. */
  public String describeFixes() {
    if (!minimal.isEmpty()) {
      return "Prevented by "
          + minimal.stream().map(Remedies::describe).collect(Collectors.joining(", or by "))
          + ".";
    }
    if (largestTried == 0) {
      return "The run is too long to try the fixes on it; try --with FIX, or shorten it.";
    }
    return largestTried == 1
        ? "No single fix of the driver prevents it."
        : "No set of up to " + largestTried + " fixes of the driver prevents it.";
  }

  public static String describe(List<Fix> set) {
    return set.stream()
        .map(fix -> fix + " (" + fix.ticket().orElse("candidate") + ")")
        .collect(Collectors.joining(" with "));
  }
}
