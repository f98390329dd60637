package lnetlab.logs.kfilnd;

import java.util.Optional;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.io.Origin;
import lnetlab.lnd.Release;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import org.jspecify.annotations.Nullable;

/**
 * The scenario of an incident, and what it gave when it was tried.
 *
 * @param reproduces whether it is violated on the driver that the logs seem to come from
 * @param firstSafe the release from which on it is safe, if there is one
 */
public record Reproduction(ScenarioFile scenario, boolean reproduces, @Nullable Release firstSafe) {
  /** Empty if there is no incident, or if no valid scenario can hold it. */
  public static Optional<Reproduction> of(Diagnosis diagnosis) {
    try {
      return IncidentScenario.of(diagnosis).map(Reproduction::tryOut);
    } catch (BadInput outOfRange) {
      return Optional.empty();
    }
  }

  private static Reproduction tryOut(ScenarioFile file) {
    // A log may hold numbers that no file can, so this reads what would be written.
    Scenario scenario = Scenario.of(file.toDocument(Origin.named("scenario.yaml")));
    Release firstSafe = null;
    for (Release release : scenario.releases()) {
      if (!isSafe(scenario.with(Overrides.release(release)))) {
        firstSafe = null;
      } else if (firstSafe == null) {
        firstSafe = release;
      }
    }
    return new Reproduction(file, !isSafe(scenario), firstSafe);
  }

  private static boolean isSafe(Scenario scenario) {
    return Sim.run(scenario).result().isSafe();
  }

  public String describe() {
    if (!reproduces) {
      return "The replay is safe on the logged driver, so it lacks something that the incident needed.";
    }
    return "The replay reproduces it, and is "
        + (firstSafe == null
            ? "violated on the newest release too."
            : "safe on the modelled releases from " + firstSafe + " on.");
  }
}
