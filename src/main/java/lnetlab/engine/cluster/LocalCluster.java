package lnetlab.engine.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import lnetlab.core.history.History;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;

/** Runs a scenario on JVMs of this machine, which listen on loopback only. */
public final class LocalCluster {
  public static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

  private LocalCluster() {}

  public static Outcome run(
      Scenario scenario, Path logs, Duration patience, List<History> listeners, Progress progress) {
    progress.report("Starting JVMs", 0, scenario.nodes().size() + (long) scenario.members());
    RunSecret secret = RunSecret.create();
    try (Launcher launcher = new LocalLauncher(scenario, logs, patience, secret);
        ClusterJvms jvms = new ClusterJvms(scenario, launcher, secret.onLoopback(), patience)) {
      Conductor conductor = new Conductor(scenario, jvms, new ResultCollector(scenario, listeners));
      conductor.assemble(progress);
      return conductor.runToEnd(progress);
    }
  }
}
