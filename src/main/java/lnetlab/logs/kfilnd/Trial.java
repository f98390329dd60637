package lnetlab.logs.kfilnd;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.kfilnd.KfilndFix;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.yaml.Origin;
import lnetlab.whatif.SafeFrom;
import org.jspecify.annotations.Nullable;

/** One replay, run on the logged driver, on each release, and with single fixes switched. */
final class Trial {
  private final ScenarioFile file;
  private final Scenario scenario;
  private final boolean reproduces;
  private @Nullable Release firstSafe;
  private @Nullable Fix fix;
  private String reservation = "";

  /** A replay of a misdelivery must misdeliver. Any other must only be violated. */
  Trial(ScenarioFile file, boolean ofMisdelivery) {
    this.file = file;
    // A log may hold numbers that no file can, so this reads what would be written.
    scenario = Scenario.of(file.toDocument(Origin.named("scenario.yaml")));
    reproduces =
        play(scenario)
            .filter(
                logged ->
                    ofMisdelivery
                        ? logged.kinds().contains(ViolationKind.MISDELIVERY)
                        : !logged.isSafe())
            .isPresent();
    if (!reproduces) {
      reservation = "Its replay does not reproduce it, so no fix is named.";
      return;
    }
    List<Release> releases = scenario.releases();
    Release first =
        SafeFrom.among(releases, release -> isSafe(Overrides.release(release))).orElse(null);
    if (first == null) {
      reservation = "Its replay is violated on the newest release too.";
      return;
    }
    firstSafe = first;
    if (ofMisdelivery && releases.indexOf(first) > 0) {
      findFix(releases.get(releases.indexOf(first) - 1), first);
    }
  }

  /**
   * Among the fixes between two releases, it prefers one that is both enough and needed, since
   * another may only move the race out of this replay's reach.
   */
  private void findFix(Release violated, Release safe) {
    List<Fix> between =
        Stream.<Fix>of(KfilndFix.values())
            .filter(each -> each.isIn(safe) && !each.isIn(violated))
            .toList();
    int bestRank = 0;
    for (Fix candidate : between) {
      List<Fix> only = List.of(candidate);
      boolean enough = isSafe(new Overrides(violated, only, List.of(), null, List.of()));
      boolean needed = !isSafe(new Overrides(safe, List.of(), only, null, List.of()));
      int rank = (enough ? 2 : 0) + (needed ? 1 : 0);
      if (rank > 0 && rank >= bestRank) {
        bestRank = rank;
        fix = candidate;
      }
    }
    if (fix == null) {
      reservation = "No single fix makes its replay safe, though " + safe + " does.";
    } else if (!isSafe(Overrides.adding(List.of(fix)))) {
      reservation =
          "On the logged driver that fix is not enough for its replay: it takes the others up to "
              + safe
              + " too.";
    }
  }

  private boolean isSafe(Overrides change) {
    return play(scenario.with(change)).filter(Result::isSafe).isPresent();
  }

  private static Optional<Result> play(Scenario replay) {
    return Sim.runWithin(Sim.stepsForVariantOf(0), replay, List.of()).map(Outcome::result);
  }

  boolean reproduces() {
    return reproduces;
  }

  /** The fix that makes the replay of a misdelivery safe. */
  @Nullable Fix fix() {
    return fix;
  }

  /** Why there is none, or what else it needs. It is empty if the fix is all there is to say. */
  String reservation() {
    return reservation;
  }

  Reproduction reproduction() {
    String outcome =
        !reproduces
            ? "The replay does not reproduce it on the logged driver, so it says nothing of other releases."
            : firstSafe == null
                ? "The replay reproduces it, and is violated on the newest release too."
                : "The replay reproduces it, and is safe on the modelled releases from "
                    + firstSafe
                    + " on.";
    return new Reproduction(file, reproduces, firstSafe, outcome, "matrix");
  }
}
