package lnetlab.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lnetlab.engine.assess.AssessmentPlan;
import lnetlab.engine.assess.Assessor;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.explain.story.Story;
import lnetlab.io.BadInput;
import lnetlab.io.Progress;
import lnetlab.output.ExplainedRun;
import lnetlab.output.RunSummary;
import lnetlab.result.Assessment;
import lnetlab.result.Result;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import lnetlab.whatif.KernelVersions;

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
  private final Overridden loaded;
  private final boolean expecting;

  private Lnetlab(Overridden loaded, boolean expecting) {
    this.loaded = loaded;
    this.expecting = expecting;
  }

  public static Lnetlab load(Path file) {
    return checked(() -> new Lnetlab(Overridden.of(Document.read(file), Overrides.NONE), false));
  }

  /** Reads a scenario from YAML or JSON text. */
  public static Lnetlab parse(String text) {
    return checked(
        () -> new Lnetlab(Overridden.of(Document.parse("scenario", text), Overrides.NONE), false));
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
    return changed(Overrides.removing(List.of(Terms.fix(fix))));
  }

  /** As {@code --seed}. */
  public Lnetlab seed(long seed) {
    return changed(Overrides.seed(seed));
  }

  /** As {@code --set}. */
  public Lnetlab set(String path, String value) {
    return changed(Overrides.assigning(path + "=" + value));
  }

  /** As {@code --expect}. It may come before or after the overrides. */
  public Lnetlab expect() {
    return new Lnetlab(loaded, true);
  }

  /** A sweep of this scenario, at first with its one seed and no varied settings. */
  public Sweep sweep() {
    return checked(
        () ->
            new Sweep(
                SweepPlan.of(
                    (expecting ? loaded.expecting() : loaded.restored()).document(),
                    Overrides.NONE,
                    null,
                    List.of(),
                    expecting),
                Runtime.getRuntime().availableProcessors()));
  }

  /**
   * As {@code lnetlab assess}, on all cores, with outages of these lengths or else the usual ones.
   * It writes no files.
   */
  public Assessment assess(Duration... outages) {
    List<Long> lengths =
        outages.length == 0
            ? AssessmentPlan.USUAL_LENGTHS
            : Stream.of(outages).map(Duration::toNanos).toList();
    return checked(
        () ->
            new Assessor(AssessmentPlan.of(scenario(), lengths), Progress.NONE)
                .run(0, 1, Runtime.getRuntime().availableProcessors())
                .ranked());
  }

  /**
   * Runs it on the calling thread, and writes no files. After a violation it also tries the fixes,
   * as {@code lnetlab run} does, which takes further runs.
   */
  public Result run() {
    return ExplainedRun.of(play(), Progress.NONE).result();
  }

  /** Runs it, and throws {@link AssertionError} where {@code lnetlab run} would exit with 1. */
  public Result verify() {
    ExplainedRun run = ExplainedRun.of(play(), Progress.NONE);
    Outcome outcome = run.outcome();
    if (!outcome.unmet().isEmpty()) {
      throw new AssertionError(
          String.join("; ", outcome.unmet()) + "\n" + RunSummary.of(run, Story.of(outcome)));
    }
    return run.result();
  }

  private Scenario scenario() {
    return expecting ? checked(loaded::expecting) : loaded.scenario();
  }

  private Outcome play() {
    return checked(
            () ->
                KernelVersions.checked(Sim.run(WorkloadStart.checkBefore(scenario())).ifStarted()))
        .warning(expecting ? null : loaded.warning());
  }

  private Lnetlab changed(Overrides overrides) {
    return checked(() -> new Lnetlab(loaded.with(overrides), expecting));
  }

  static <T> T checked(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadInput bad) {
      throw new IllegalArgumentException(bad.getMessage(), bad);
    }
  }
}
