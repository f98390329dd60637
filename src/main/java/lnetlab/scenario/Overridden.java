package lnetlab.scenario;

import java.util.Map;
import java.util.Objects;
import lnetlab.release.Release;
import lnetlab.scenario.spec.ExpectSpec;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * A scenario under overrides, with the {@code expect} that they switched off.
 *
 * @param written the release that the file itself names
 */
public record Overridden(
    Scenario scenario, @Nullable ExpectSpec dropped, @Nullable Release written) {
  public static Overridden of(Document document, Overrides overrides) {
    Scenario scenario = Scenario.of(document, overrides);
    return scenario.expectation() != null || overrides.equals(Overrides.NONE)
        ? new Overridden(scenario, null, releaseOf(scenario.file()))
        : new Overridden(
            scenario,
            ScenarioFile.read(overrides.assignIn(document).open()).expect(),
            releaseOf(ScenarioFile.read(document.open())));
  }

  private static @Nullable Release releaseOf(ScenarioFile file) {
    return file.driver() == null ? null : file.driver().release();
  }

  public Overridden with(Overrides more) {
    ScenarioFile whole =
        dropped == null ? scenario.file() : scenario.file().edit(draft -> draft.expect = dropped);
    ExpectSpec expect =
        more.assignments().isEmpty()
            ? whole.expect()
            : ScenarioFile.read(more.assignIn(whole.toDocument(scenario.origin())).open()).expect();
    Scenario changed = scenario.with(more);
    return new Overridden(changed, changed.expectation() == null ? expect : null, written);
  }

  /** With {@code expect} just as the file has it. */
  public Scenario restored() {
    return dropped == null ? scenario : scenario.edit(draft -> draft.expect = dropped);
  }

  /** With {@code expect} on. On another release, what the file says of that release comes first. */
  public Scenario expecting() {
    if (dropped == null) {
      return scenario;
    }
    ExpectSpec expect =
        dropped
            .on(scenario.builds().get(0).release())
            .filter(outcome -> !Objects.equals(written, releaseOf(scenario.file())))
            .map(outcome -> new ExpectSpec(outcome, Map.of()))
            .orElse(dropped);
    return scenario.edit(draft -> draft.expect = expect);
  }

  /** What to tell someone who runs it without its {@code expect}. */
  public @Nullable String warning() {
    return dropped == null
        ? null
        : "an override switched 'expect' off, so only a violation fails this run; --expect keeps it on";
  }
}
