package lnetlab.logs.kfilnd;

import java.util.List;
import java.util.Map;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.io.Origin;
import lnetlab.lnd.Release;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import org.jspecify.annotations.Nullable;

/** Runs the scenario of the first finding on each release. */
final class Replays {
  private final List<TnFinding> findings;
  private final Map<String, Release> releases;

  Replays(List<TnFinding> findings, Map<String, Release> releases) {
    this.findings = findings;
    this.releases = releases;
  }

  List<LogFinding> findings() {
    return findings.stream().map(each -> each.told(each.fix(), "")).toList();
  }

  /** Null if there is no finding, or if no valid scenario can hold it. */
  @Nullable Reproduction first() {
    try {
      return FindingScenario.of(findings, releases).map(Replays::tryOut).orElse(null);
    } catch (BadInput outOfRange) {
      return null;
    }
  }

  private static Reproduction tryOut(ScenarioFile file) {
    // A log may hold numbers that no file can, so this reads what would be written.
    Scenario scenario = Scenario.of(file.toDocument(Origin.named("scenario.yaml")));
    if (isSafe(scenario)) {
      return new Reproduction(
          file,
          false,
          null,
          "The replay is safe on the logged driver, so it lacks something that the incident needed.",
          "matrix");
    }
    Release firstSafe = null;
    for (Release release : scenario.releases()) {
      if (!isSafe(scenario.with(Overrides.release(release)))) {
        firstSafe = null;
      } else if (firstSafe == null) {
        firstSafe = release;
      }
    }
    return new Reproduction(
        file,
        true,
        firstSafe,
        "The replay reproduces it, and is "
            + (firstSafe == null
                ? "violated on the newest release too."
                : "safe on the modelled releases from " + firstSafe + " on."),
        "matrix");
  }

  private static boolean isSafe(Scenario scenario) {
    return Sim.run(scenario).result().isSafe();
  }
}
