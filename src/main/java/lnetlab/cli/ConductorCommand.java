package lnetlab.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import lnetlab.engine.cluster.ClusterJvms;
import lnetlab.engine.cluster.Conductor;
import lnetlab.engine.cluster.Probes;
import lnetlab.engine.cluster.RemoteLauncher;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.output.HistoryWriter;
import lnetlab.output.Invocation;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "conductor",
    description = "Runs a scenario on fabric members and nodes that are started elsewhere.")
final class ConductorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "A YAML or JSON file.")
  private Path file;

  @Mixin private NetworkOptions hosts;
  @Mixin private PodsOption pods;
  @Mixin private OverrideOptions overrides;
  @Mixin private ExpectOption expect;
  @Mixin private OutputOptions output;

  @Mixin private TraceOption trace;

  @Override
  public Integer call() {
    Invocation asked = expect.load(file, overrides.overrides());
    Scenario scenario = WorkloadStart.checkBefore(asked.scenario());
    pods.check(scenario);
    Network network = hosts.conductorNetwork();
    Duration patience = hosts.patience();
    PrintWriter err = spec.commandLine().getErr();
    try (Probes probes = hosts.openProbes();
        OutFolder folder = output.claim(scenario.name(), List.of(file));
        ProgressDisplay progress = new ProgressDisplay(err)) {
      JvmLogs.openIn(folder);
      Outcome outcome;
      try (HistoryWriter history = trace.open(() -> scenario, folder);
          ClusterJvms jvms =
              new ClusterJvms(scenario, new RemoteLauncher(), network.settings(), patience)) {
        err.println(
            "Waiting at "
                + network.address()
                + " for "
                + Names.count(scenario.members(), "fabric member")
                + " and "
                + Names.count(scenario.nodes().size(), "node")
                + ".");
        Conductor conductor =
            new Conductor(
                scenario,
                jvms,
                new ResultCollector(scenario, history == null ? List.of() : List.of(history)));
        conductor.assemble(progress);
        progress.close();
        probes.readyWhen(() -> true);
        err.println("All are here, and the run begins.");
        outcome = conductor.runToEnd(progress);
      }
      return RunResults.publish(
          outcome.ifStarted(),
          asked,
          new ResultPrinter(
              spec.commandLine(), folder, progress, output.json(), new JunitOption()));
    }
  }
}
