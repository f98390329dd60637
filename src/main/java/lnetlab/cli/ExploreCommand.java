package lnetlab.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import lnetlab.engine.search.ExhaustiveSearch;
import lnetlab.engine.search.Preflight;
import lnetlab.engine.search.RandomSearch;
import lnetlab.engine.search.Search;
import lnetlab.io.BadInput;
import lnetlab.io.OutFolder;
import lnetlab.output.publish.SearchReport;
import lnetlab.output.publish.SearchText;
import lnetlab.scenario.Scenario;
import lnetlab.shrink.Findings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "explore",
    description = "Searches a scenario's chaos for violations, and shrinks them.")
final class ExploreCommand implements Callable<Integer> {
  private static final long USUAL_RUNS = 10_000;

  /** The part of {@code --for} that is not kept for shrinking. */
  private static final double SEARCH_SHARE = 0.8;

  private static final Duration LEAST_TO_SHRINK = Duration.ofSeconds(3);

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      description = "A YAML or JSON file. Its 'chaos' gives the bounds.")
  private Path file;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How many random runs. Default: " + USUAL_RUNS + ".")
  private @Nullable Long runs;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description =
          "Ends within about this time. The search gets four fifths, and shrinking the rest.")
  private @Nullable Duration limit;

  @Option(names = "--exhaustive", description = "Tries every schedule within the bounds.")
  private boolean exhaustive;

  @Option(
      names = "--no-reduction",
      description = "With --exhaustive, turns off the reductions, to check them.")
  private boolean unreduced;

  @Option(
      names = "--require-complete",
      description = "With --exhaustive, exits with 3 if the search stops early.")
  private boolean requireComplete;

  @Option(
      names = "--against",
      paramLabel = "BASELINE",
      split = ",",
      description =
          "Finds only regressions: operations that succeed on RELEASE, with +FIX or with -FIX, and fail here.")
  private List<String> against = new ArrayList<>();

  @Mixin private ShareOptions share;

  @Mixin private OverrideOptions overrides;

  @Mixin private OutputOptions output;

  @Mixin private JunitOption junit;

  @Override
  public Integer call() {
    RandomSearch random = readOptions();
    Scenario scenario = new Against(against).applyTo(overrides.load(file));
    junit.check(output, List.of(file));
    List<String> warnings = Preflight.check(scenario);
    if (exhaustive
        && OptimisingJvm.couldHelpWith(file)
        && (unreduced
            || !against.isEmpty()
            || ExhaustiveSearch.isLargerThan(OptimisingJvm.LEAST_TRANSITIONS, scenario))) {
      return OptimisingJvm.run(spec.root().commandLine().getParseResult().originalArgs());
    }
    warnings.forEach(warning -> spec.commandLine().getErr().println("Warning: " + warning));
    long started = System.nanoTime();
    try (OutFolder folder = output.claim(scenario.name() + "-explore", List.of(file));
        Interruption interruption = Interruption.finishing(folder);
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      BooleanSupplier outOfTime =
          () ->
              interruption.hasHappened()
                  || (limit != null
                      && System.nanoTime() - started > limit.toNanos() * SEARCH_SHARE);
      Search search =
          exhaustive
              ? new ExhaustiveSearch(
                      scenario,
                      // Two schedules that reach one state may have left the baseline in two.
                      !unreduced && against.isEmpty(),
                      new ExhaustiveSearch.Means(
                          share.threads(), outOfTime, Runtime.getRuntime().maxMemory() * 2 / 3),
                      progress)
                  .run()
              : random.run(scenario, outOfTime, progress);
      checkHasRuns(search, interruption);
      Findings.Found found =
          new Findings(scenario, share.threads(), timeToShrink(started, interruption), progress)
              .in(search.candidates(), List.of());
      search = interruption.hasHappened() ? search.interrupted() : search;
      SearchReport.Shard part =
          !share.isSharded()
              ? null
              : new SearchReport.Shard(
                  share.index(),
                  random.shards(),
                  random.runs(),
                  scenario.document().source(),
                  scenario.document().toYaml(),
                  against,
                  search);
      int code =
          new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
              .publish(SearchReport.write(scenario, search, found, warnings, part, folder));
      if (requireComplete && !search.isComplete()) {
        spec.commandLine()
            .getErr()
            .println("The search is not complete: " + SearchText.whyIncomplete(search) + ".");
        return Exit.EMULATOR_FAILED;
      }
      return code;
    }
  }

  /** A shard may have no share of a small search, and its merge looks at the whole. */
  private void checkHasRuns(Search search, Interruption interruption) {
    if (search.runs() == 0 && !share.isSharded() && !interruption.hasHappened()) {
      throw new BadInput(
          "--for: the time ran out before any run had ended, so there is no result; allow more");
    }
  }

  /** Tells what part of the time that is left now has gone. An interruption leaves none. */
  private DoubleSupplier timeToShrink(long started, Interruption interruption) {
    long now = System.nanoTime();
    double left =
        limit == null
            ? Double.POSITIVE_INFINITY
            : Math.max(LEAST_TO_SHRINK.toNanos(), limit.toNanos() - (now - started));
    return () -> interruption.hasHappened() ? 1 : (System.nanoTime() - now) / left;
  }

  private RandomSearch readOptions() {
    require(runs == null || runs > 0, "--runs must be 1 or more");
    require(
        !exhaustive || (runs == null && !share.isSharded()),
        "--runs and --shard are for a random search, and cannot go with --exhaustive");
    require(exhaustive || !unreduced, "--no-reduction goes with --exhaustive");
    require(exhaustive || !requireComplete, "--require-complete goes with --exhaustive");
    return new RandomSearch(
        runs != null ? runs : limit != null ? Long.MAX_VALUE : USUAL_RUNS,
        share.index(),
        share.shards(),
        share.threads());
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new CommandLine.ParameterException(spec.commandLine(), message);
    }
  }
}
