package lnetlab.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import lnetlab.core.history.History;
import lnetlab.engine.cluster.LocalCluster;
import lnetlab.engine.cluster.LocalLauncher;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Progress;
import lnetlab.logs.dk.DkWriter;
import lnetlab.output.HistoryWriter;
import lnetlab.output.Invocation;
import lnetlab.output.trace.Trace;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.shrink.ShrunkRun;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Runs a scenario, and tells what happened.")
final class RunCommand implements Callable<Integer> {
  enum Engine {
    CLUSTER,
    SIM
  }

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "A YAML or JSON file.")
  private Path file;

  @Option(
      names = "--engine",
      paramLabel = "cluster|sim",
      description =
          "A JVM for each node, or all on one thread. Default: cluster, if this machine can hold its JVMs.")
  private @Nullable Engine asked;

  @Mixin private OverrideOptions overrides;

  @Mixin private ExpectOption expect;

  @Mixin private OutputOptions output;

  @Mixin private TraceOption trace;

  @Option(
      names = "--dk",
      description = "Also writes each node's history as 'lctl dk' would, under dk/.")
  private boolean dk;

  @Option(
      names = "--shrink",
      description =
          "Also writes shrunk.yaml, with only the operations and faults that it takes to go wrong.")
  private boolean shrink;

  @Option(names = "--perfetto", description = "Also writes trace.json, which Perfetto opens.")
  private boolean perfetto;

  @Mixin private JunitOption junit;

  @Mixin private FixesOption fixes;

  @Option(
      names = "--patience",
      paramLabel = "DURATION",
      description =
          "How long a JVM may be silent before the run fails. Default: 30s, or more if many share a core.")
  private @Nullable Duration patience;

  private final int cores = Runtime.getRuntime().availableProcessors();

  @Override
  public Integer call() {
    Invocation invocation = expect.load(file, overrides.overrides());
    Scenario scenario = WorkloadStart.checkBefore(invocation.scenario());
    junit.check(output, List.of(file));
    Engine engine = asked == null ? chooseEngine(scenario) : asked;
    if (asked == Engine.CLUSTER) {
      LocalLauncher.checkRoomFor(scenario);
    }
    try (OutFolder folder = output.claim(scenario.name(), List.of(file));
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Stream.of(
              perfetto ? "trace.json" : null,
              shrink ? "shrunk.yaml" : null,
              scenario.chaos() != null ? "drawn.yaml" : null)
          .filter(Objects::nonNull)
          .forEach(folder::reserve);
      Outcome outcome;
      try (HistoryWriter history = trace.open(() -> scenario, folder);
          DkWriter logs = dk ? new DkWriter(scenario, folder) : null) {
        List<History> listeners =
            Stream.<History>of(history, logs).filter(Objects::nonNull).toList();
        outcome =
            engine == Engine.SIM
                ? Sim.run(scenario, listeners, progress)
                : LocalCluster.run(
                    scenario,
                    JvmLogs.openIn(folder),
                    requireNonNullElse(patience, LocalCluster.patienceFor(scenario, cores)),
                    listeners,
                    progress);
      }
      return RunResults.publish(
          outcome.ifStarted(),
          invocation,
          fixes.areWanted(),
          () -> writeExtras(outcome, folder, progress),
          new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit));
    }
  }

  private Engine chooseEngine(Scenario scenario) {
    Optional<String> lack = LocalCluster.whyTooLarge(scenario, cores);
    spec.commandLine()
        .getErr()
        .println(
            lack.map(why -> "Running on sim, since " + why + ".")
                .orElse(
                    "Running on the cluster engine, since this machine can hold its "
                        + Names.count(LocalLauncher.jvmsOf(scenario), "JVM")
                        + ". --engine sim is faster."));
    return lack.isPresent() ? Engine.SIM : Engine.CLUSTER;
  }

  private List<String> writeExtras(Outcome outcome, OutFolder folder, Progress progress) {
    if (perfetto) {
      Trace.write(outcome, folder, progress);
    }
    return shrink ? List.of(shrink(outcome, folder, progress)) : List.of();
  }

  /** Gives the line that says what came of it. */
  private static String shrink(Outcome outcome, OutFolder folder, Progress progress) {
    return ShrunkRun.of(outcome, progress)
        .map(
            small ->
                "%s keeps %s, with %s and %s."
                    .formatted(
                        folder.write("shrunk.yaml", small.scenario().document().toYaml()),
                        small.kept(),
                        small.scenario().ops().counted(),
                        Names.count(small.scenario().faults().size(), "fault")))
        .orElse("Nothing went wrong that could be shrunk, so there is no shrunk.yaml.");
  }
}
