package lnetlab.api;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.io.Document;
import lnetlab.output.RunSummary;
import lnetlab.output.story.Story;
import lnetlab.result.Result;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.spec.Terms;

/**
 * A scenario, ready to run on the sim engine. It is immutable: each setting gives a new one.
 *
 * <pre>
 * Result result = Lnetlab.load(Path.of("lu-17271.yaml")).driver("2.15.61").run();
 * </pre>
 *
 * <p>Every method throws {@link IllegalArgumentException} at bad input, with file, line and cause.
 */
public final class Lnetlab {
  private final Scenario scenario;

  private Lnetlab(Scenario scenario) {
    this.scenario = scenario;
  }

  public static Lnetlab load(Path file) {
    return checked(() -> Scenario.load(file));
  }

  /** Reads a scenario from YAML or JSON text. */
  public static Lnetlab parse(String text) {
    return checked(() -> Scenario.of(Document.parse("scenario", text)));
  }

  /** As {@code --driver}. */
  public Lnetlab driver(String release) {
    return changed(Overrides.release(Terms.release(release)));
  }

  /** As {@code --with}. */
  public Lnetlab with(String fix) {
    return changed(Overrides.adding(List.of(Terms.fix(fix))));
  }

  /** As {@code --without}. */
  public Lnetlab without(String fix) {
    return changed(new Overrides(null, List.of(), List.of(Terms.fix(fix)), null, List.of()));
  }

  /** As {@code --seed}. */
  public Lnetlab seed(long seed) {
    return changed(new Overrides(null, List.of(), List.of(), seed, List.of()));
  }

  /** As {@code --set}. */
  public Lnetlab set(String path, String value) {
    return changed(new Overrides(null, List.of(), List.of(), null, List.of(path + "=" + value)));
  }

  /** Runs it on the calling thread, and writes no files. */
  public Result run() {
    return Sim.run(scenario).result();
  }

  /** Runs it, and throws {@link AssertionError} where {@code lnetlab run} would exit with 1. */
  public Result verify() {
    Outcome outcome = Sim.run(scenario);
    if (!outcome.unmet().isEmpty()) {
      throw new AssertionError(
          String.join("; ", outcome.unmet())
              + "\n"
              + RunSummary.of(outcome, Story.of(outcome), null));
    }
    return outcome.result();
  }

  private Lnetlab changed(Overrides overrides) {
    return checked(() -> scenario.with(overrides));
  }

  private static Lnetlab checked(Supplier<Scenario> reader) {
    try {
      return new Lnetlab(reader.get());
    } catch (BadInput bad) {
      throw new IllegalArgumentException(bad.getMessage(), bad);
    }
  }
}
