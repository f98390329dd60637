package lnetlab.engine.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import lnetlab.core.history.History;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;

/** Runs a scenario on JVMs of this machine, which listen on loopback only. */
public final class LocalCluster {
  public static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

  /** With more, a run spends minutes on starting them. */
  private static final int MOST_JVMS_PER_CORE = 12;

  private static final Duration PATIENCE_PER_JVM_ON_A_CORE = Duration.ofSeconds(10);

  private LocalCluster() {}

  /** JVMs that share a core answer late, most of all while they start. */
  public static Duration patienceFor(Scenario scenario, int cores) {
    Duration shared =
        PATIENCE_PER_JVM_ON_A_CORE.multipliedBy(LocalLauncher.jvmsOf(scenario) / cores);
    return shared.compareTo(USUAL_PATIENCE) > 0 ? shared : USUAL_PATIENCE;
  }

  /** Why this machine should not run its JVMs unless it is asked to. */
  public static Optional<String> whyTooLarge(Scenario scenario, int cores) {
    long jvms = LocalLauncher.jvmsOf(scenario);
    return LocalLauncher.lackOfRoomFor(scenario)
        .or(
            () ->
                jvms <= (long) cores * MOST_JVMS_PER_CORE
                    ? Optional.empty()
                    : Optional.of(
                        Names.count(jvms, "JVM")
                            + " are too many for "
                            + Names.count(cores, "core")));
  }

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
