package lnetlab.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import lnetlab.cluster.LocalCluster;
import lnetlab.cluster.LocalLauncher;
import lnetlab.dk.DkWriter;
import lnetlab.history.History;
import lnetlab.output.HistoryWriter;
import lnetlab.output.OutFolder;
import lnetlab.run.Outcome;
import lnetlab.scenario.Scenario;
import lnetlab.sim.Sim;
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
      description = "A JVM for each node (the default), or all on one thread.")
  private Engine engine = Engine.CLUSTER;

  @Mixin private OverrideOptions overrides;

  @Mixin private OutputOptions output;

  @Mixin private TraceOption trace;

  @Option(
      names = "--dk",
      description = "Also writes each node's history as 'lctl dk' would, under dk/.")
  private boolean dk;

  @Mixin private JunitOption junit;

  @Option(
      names = "--patience",
      paramLabel = "DURATION",
      description = "How long a JVM may be silent before the run fails. Default: 30s.")
  private Duration patience = LocalCluster.USUAL_PATIENCE;

  @Override
  public Integer call() {
    Scenario scenario = overrides.load(file);
    if (engine == Engine.CLUSTER) {
      LocalLauncher.checkRoomFor(scenario);
    }
    try (OutFolder folder = output.claim(scenario.name(), List.of(file));
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Outcome outcome;
      try (HistoryWriter history = trace.open(() -> scenario, folder);
          DkWriter logs = dk ? new DkWriter(scenario, folder) : null) {
        List<History> listeners =
            Stream.<History>of(history, logs).filter(Objects::nonNull).toList();
        outcome =
            engine == Engine.SIM
                ? Sim.run(scenario, listeners, progress)
                : LocalCluster.run(
                    scenario, Conclusion.logsIn(folder), patience, listeners, progress);
      }
      return new Conclusion(spec.commandLine(), folder, progress)
          .conclude(outcome, output.json(), junit);
    }
  }
}
