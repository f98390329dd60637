package lnetlab.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.engine.search.ExhaustiveSearch;
import lnetlab.engine.search.Findings;
import lnetlab.engine.search.RandomSearch;
import lnetlab.engine.search.Search;
import lnetlab.io.OutFolder;
import lnetlab.scenario.Scenario;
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
  private static final int MOST_THREADS = 1_024;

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
      description = "With --exhaustive, searches a state again each time that it comes up.")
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

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Takes one Nth of the random runs. I goes from 1 to N, or from 0 to N-1.")
  private String shard = "1/1";

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Mixin private OverrideOptions overrides;

  @Mixin private OutputOptions output;

  @Mixin private JunitOption junit;

  @Override
  public Integer call() {
    RandomSearch random = readOptions();
    Scenario scenario = new Against(against).applyTo(overrides.load(file));
    long started = System.nanoTime();
    BooleanSupplier outOfTime =
        () -> limit != null && System.nanoTime() - started > limit.toNanos() * SEARCH_SHARE;
    try (OutFolder folder = output.claim(scenario.name() + "-explore", List.of(file));
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Search search =
          exhaustive
              ? new ExhaustiveSearch(
                      scenario,
                      // Two schedules that reach one state may have left the baseline in two.
                      !unreduced && against.isEmpty(),
                      new ExhaustiveSearch.Means(
                          threads, outOfTime, Runtime.getRuntime().maxMemory() * 2 / 3),
                      progress)
                  .run()
              : random.run(scenario, outOfTime, progress);
      SearchReport.Shard part =
          random.shards() == 1 && !spec.commandLine().getParseResult().hasMatchedOption("--shard")
              ? null
              : new SearchReport.Shard(
                  random.shard() % random.shards(),
                  random.shards(),
                  random.runs(),
                  scenario.document().source(),
                  scenario.document().toYaml(),
                  against,
                  search);
      int code =
          SearchReport.publish(
              scenario,
              search,
              new Findings(scenario, threads, timeToShrink(started), progress)
                  .in(search.candidates(), List.of()),
              part,
              new ResultPrinter(spec.commandLine(), folder, progress),
              output.json(),
              junit);
      if (requireComplete && !search.isComplete()) {
        spec.commandLine()
            .getErr()
            .println("The search is not complete: " + search.stopped() + ".");
        return Exit.EMULATOR_FAILED;
      }
      return code;
    }
  }

  /** Tells what part of the time that is left now has gone. */
  private DoubleSupplier timeToShrink(long started) {
    if (limit == null) {
      return () -> 0;
    }
    long now = System.nanoTime();
    double left = Math.max(LEAST_TO_SHRINK.toNanos(), limit.toNanos() - (now - started));
    return () -> (System.nanoTime() - now) / left;
  }

  private RandomSearch readOptions() {
    Matcher parts = Pattern.compile("(\\d{1,6})/([1-9]\\d{0,5})").matcher(shard);
    require(
        parts.matches() && Integer.parseInt(parts.group(1)) <= Integer.parseInt(parts.group(2)),
        "--shard is I/N, as in 2/8, with I no more than N");
    require(runs == null || runs > 0, "--runs must be 1 or more");
    require(threads > 0 && threads <= MOST_THREADS, "--threads must be from 1 to " + MOST_THREADS);
    require(
        !exhaustive
            || (runs == null && !spec.commandLine().getParseResult().hasMatchedOption("--shard")),
        "--runs and --shard are for a random search, and cannot go with --exhaustive");
    require(exhaustive || !unreduced, "--no-reduction goes with --exhaustive");
    require(exhaustive || !requireComplete, "--require-complete goes with --exhaustive");
    return new RandomSearch(
        runs != null ? runs : limit != null ? Long.MAX_VALUE : USUAL_RUNS,
        Integer.parseInt(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        threads);
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new CommandLine.ParameterException(spec.commandLine(), message);
    }
  }
}
