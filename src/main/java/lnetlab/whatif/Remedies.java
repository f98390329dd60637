package lnetlab.whatif;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.workload.Payload;
import lnetlab.engine.run.Outcome;
import lnetlab.host.Behaviours;
import lnetlab.io.Progress;
import lnetlab.lnd.Drivers;
import lnetlab.release.Build;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/**
 * What makes a violated scenario safe, found by trying.
 *
 * @param minimal each set of fixes that does it, and that holds no smaller such set
 * @param evasive those of them under which a fault no longer fires, so that the flaw may remain
 * @param largestTried every set up to this size was tried
 * @param settings the same among the memory settings, if a violation is about memory
 * @param firstSafe the oldest release after the scenario's own from which on it is safe
 * @param reservation what to say of trials that gave no verdict
 */
public record Remedies(
    List<List<Fix>> minimal,
    List<List<Fix>> evasive,
    int largestTried,
    @Nullable Release firstSafe,
    @Nullable SafeSettings settings,
    String reservation) {
  private static final int LARGEST_SET = 3;

  /** As {@code largestTried}: no driver has a part in the violations. */
  private static final int NOT_TRIED = -1;

  /** Whether the run has a violation that a fix or a memory setting could prevent. */
  public static boolean apply(Outcome outcome) {
    return concernsDriver(outcome) || SafeSettings.apply(outcome);
  }

  private static boolean concernsDriver(Outcome outcome) {
    return outcome.violations().stream()
        .anyMatch(
            violation ->
                !SafeSettings.mayPrevent(violation, outcome)
                    // A hang of no operation is one of threads.
                    && !(violation.kind() == ViolationKind.HANG && violation.op().isNone()));
  }

  /** Tries released fixes, and candidates only if those do not help, or only evade a fault. */
  public static Remedies find(Outcome violated, Progress progress) {
    SafeSettings settings =
        SafeSettings.apply(violated) ? SafeSettings.find(violated, progress) : null;
    if (settings != null && !concernsDriver(violated)) {
      return new Remedies(List.of(), List.of(), NOT_TRIED, null, settings, "");
    }
    // Real bytes give the same verdicts, far more slowly.
    Scenario scenario = violated.scenario().edit(draft -> draft.payload = Payload.SYMBOLIC);
    Variants variants = new Variants(violated);
    Trials trials =
        new Trials(
            scenario,
            violated.unfired().stream().map(FaultInfo::number).collect(Collectors.toSet()),
            variants,
            progress);
    List<Fix> missing =
        Behaviours.fixes().stream()
            .filter(
                scenario.plans().stream().flatMap(Behaviours::fixesOf).collect(Collectors.toSet())
                    ::contains)
            .filter(fix -> !fix.origin().flawed())
            .filter(fix -> scenario.builds().stream().anyMatch(driver -> !driver.has(fix)))
            .toList();
    List<Fix> released =
        missing.stream().filter(fix -> Drivers.firstWith(fix).isPresent()).toList();
    List<Fix> candidates =
        missing.stream().filter(fix -> Drivers.firstWith(fix).isEmpty()).toList();
    Release oldest =
        scenario.builds().stream().map(Build::release).min(Comparator.naturalOrder()).orElseThrow();
    List<Release> newer =
        scenario.releases().stream().filter(release -> release.compareTo(oldest) > 0).toList();
    Release firstSafe =
        !variants.affords(newer.size())
            ? null
            : SafeFrom.among(
                    newer, release -> variants.isSafe(scenario.with(Overrides.release(release))))
                .orElse(null);
    int largestTried = trials.trySetsOf(released);
    if (trials.minimal.isEmpty() && !candidates.isEmpty()) {
      largestTried = trials.trySetsOf(missing);
    } else if (trials.minimal.equals(trials.evasive)) {
      trials.trySetsOf(candidates);
    }
    return new Remedies(
        trials.minimal, trials.evasive, largestTried, firstSafe, settings, variants.reservation());
  }

  /** The sets of fixes that have made a scenario safe so far. */
  private static final class Trials {
    final List<List<Fix>> minimal = new ArrayList<>();
    final List<List<Fix>> evasive = new ArrayList<>();
    private final Scenario scenario;
    private final Set<Integer> unfired;
    private final Set<List<Fix>> futile = new HashSet<>();
    private final Variants variants;
    private final Progress progress;

    Trials(Scenario scenario, Set<Integer> unfired, Variants variants, Progress progress) {
      this.scenario = scenario;
      this.unfired = unfired;
      this.variants = variants;
      this.progress = progress;
    }

    /** Gives the size up to which it tried every set. */
    int trySetsOf(List<Fix> fixes) {
      List<List<Fix>> failed = List.of(List.of());

      for (int size = 1; size <= LARGEST_SET; size++) {
        List<List<Fix>> sets =
            failed.stream()
                .flatMap(set -> extensions(set, fixes))
                .filter(set -> minimal.stream().noneMatch(set::containsAll))
                .toList();
        if (!variants.affords((int) sets.stream().filter(set -> !futile.contains(set)).count())) {
          return size - 1;
        }
        failed = new ArrayList<>();
        for (int i = 0; i < sets.size(); i++) {
          progress.report("Trying fixes", i, sets.size());
          if (futile.contains(sets.get(i)) || !helps(sets.get(i))) {
            futile.add(sets.get(i));
            failed.add(sets.get(i));
          }
        }
      }
      return LARGEST_SET;
    }

    private boolean helps(List<Fix> set) {
      Outcome outcome =
          variants
              .run(scenario.with(Overrides.adding(set)))
              .filter(run -> run.result().isSafe())
              .orElse(null);
      if (outcome != null) {
        minimal.add(set);
        if (outcome.unfired().stream().anyMatch(fault -> !unfired.contains(fault.number()))) {
          evasive.add(set);
        }
      }
      return outcome != null;
    }
  }

  private static Stream<List<Fix>> extensions(List<Fix> set, List<Fix> fixes) {
    return fixes.stream()
        .filter(fix -> set.isEmpty() || fixes.indexOf(fix) > fixes.indexOf(set.get(set.size() - 1)))
        .map(fix -> Stream.concat(set.stream(), Stream.of(fix)).toList());
  }

  public Result addedTo(Result result) {
    return result
        .withRemedies(asResult())
        .withSafeSettings(settings == null ? List.of() : settings.asResult());
  }

  /** The sets of fixes, as {@code result.json} has them. */
  private List<List<Result.Remedy>> asResult() {
    return minimal.stream()
        .map(
            set ->
                set.stream()
                    .map(
                        fix ->
                            new Result.Remedy(
                                fix.toString(),
                                fix.ticket().orElse(null),
                                fix.firstTag().orElse(null),
                                Drivers.firstWith(fix).map(Release::toString).orElse(null)))
                    .toList())
        .toList();
  }

  /** The fixes, and the first safe release. */
  public String describeWithRelease() {
    return describeFixes()
        + (firstSafe == null
            ? ""
            : " The first modelled release that is safe is " + firstSafe + ".");
  }

  public String describeFixes() {
    if (settings == null) {
      return describeDriverFixes() + reservation;
    }
    return (largestTried == NOT_TRIED ? "" : describeDriverFixes() + reservation + " ")
        + settings.describe();
  }

  private String describeDriverFixes() {
    if (!minimal.isEmpty()) {
      return "Prevented by "
          + minimal.stream().map(Remedies::describe).collect(Collectors.joining(", or by "))
          + "."
          + describeEvasion();
    }
    if (largestTried == 0) {
      return "The run is too long to try the fixes on it; try --with FIX, or shorten it.";
    }
    return largestTried == 1
        ? "No single fix prevents it."
        : "No set of up to " + largestTried + " fixes prevents it.";
  }

  private String describeEvasion() {
    return evasive.isEmpty()
        ? ""
        : " But "
            + evasive.stream()
                .map(set -> set.stream().map(Fix::toString).collect(Collectors.joining(" with ")))
                .collect(Collectors.joining(" or "))
            + " keeps a fault from firing, so it may only avoid this schedule.";
  }

  public static String describe(List<Fix> set) {
    return set.stream()
        .map(
            fix ->
                fix
                    + " ("
                    + fix.ticket().orElse("candidate")
                    + fix.firstTag().map(tag -> ", first in " + tag).orElse("")
                    + (fix.origin().backport() == null ? "" : " and " + fix.origin().backport())
                    + ")")
        .collect(Collectors.joining(" with "));
  }
}
