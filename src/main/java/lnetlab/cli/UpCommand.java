package lnetlab.cli;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import lnetlab.engine.cluster.ClusterJvms;
import lnetlab.engine.cluster.Launcher;
import lnetlab.engine.cluster.LocalCluster;
import lnetlab.engine.cluster.LocalLauncher;
import lnetlab.engine.cluster.Probes;
import lnetlab.engine.cluster.RemoteLauncher;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.cluster.actor.RunSecret;
import lnetlab.engine.live.LiveCluster;
import lnetlab.engine.live.Pace;
import lnetlab.engine.live.api.Access;
import lnetlab.engine.live.api.ControlServer;
import lnetlab.engine.run.Outcome;
import lnetlab.io.BadInput;
import lnetlab.io.OutFolder;
import lnetlab.output.HistoryWriter;
import lnetlab.output.Invocation;
import lnetlab.output.report.LivePage;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "up",
    description = {
      "Starts a live cluster, which 'lnetlab ctl' steers, and records it as a scenario.",
      "With --listen, it starts no JVMs, and waits for those of 'lnetlab role'."
    })
final class UpCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "A YAML or JSON file.")
  private Path file;

  @Option(
      names = "--speed",
      paramLabel = "N",
      description = "Virtual seconds in a second of the wall clock; 0 pauses. Default: 1.")
  private String speed = "1";

  @Option(
      names = "--api",
      paramLabel = "HOST[:PORT]",
      converter = NetworkOptions.Address.class,
      description = "Where the control API listens. Default: a free port on loopback.")
  private HostPort api = NetworkOptions.LOOPBACK;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "The API's token. Default: a new one.")
  private @Nullable Path tokenFile;

  @Mixin private AccessOption access;
  @Mixin private OverrideOptions overrides;
  @Mixin private OutputOptions output;

  @Mixin private ExpectOption expect;

  @Mixin private TraceOption trace;

  @Mixin private NetworkOptions hosts;
  @Mixin private PodsOption pods;

  @Override
  public Integer call() {
    Invocation asked = expect.load(file, overrides.overrides());
    Scenario scenario = asked.scenario();
    pods.check(scenario);
    double firstSpeed = parseSpeed();
    String token = tokenFile == null ? Access.newToken() : Access.tokenIn(tokenFile);
    RunSecret secret = RunSecret.create();
    Config settings = hosts.listens() ? hosts.conductorNetwork().settings() : secret.onLoopback();
    Duration patience =
        hosts.listens()
            ? hosts.patience()
            : hosts.patienceOr(
                LocalCluster.patienceFor(scenario, Runtime.getRuntime().availableProcessors()));
    hosts.checkUsable(api);
    Access.makeRoom(access.file());
    if (!hosts.listens()) {
      LocalLauncher.checkRoomFor(scenario);
    }
    try (Probes probes = hosts.openProbes();
        OutFolder folder =
            output.claim(
                scenario.name(), tokenFile == null ? List.of(file) : List.of(file, tokenFile));
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Path logs = JvmLogs.openIn(folder);
      AtomicReference<LiveCluster> cluster = new AtomicReference<>();
      Outcome outcome;
      try (HistoryWriter history =
              trace.open(
                  () -> cluster.get() == null ? scenario : requireNonNull(cluster.get()).scenario(),
                  folder);
          Launcher launcher =
              hosts.listens()
                  ? new RemoteLauncher()
                  : new LocalLauncher(scenario, logs, patience, secret);
          ClusterJvms jvms = new ClusterJvms(scenario, launcher, settings, patience)) {
        LiveCluster live =
            new LiveCluster(
                scenario,
                jvms,
                folder.path(),
                history == null ? List.of() : List.of(history),
                this::announce);
        cluster.set(live);
        outcome = serve(live, token, firstSpeed, probes, progress);
      }
      return RunResults.publish(
          outcome,
          asked,
          new ResultPrinter(
              spec.commandLine(), folder, progress, output.json(), new JunitOption()));
    }
  }

  private Outcome serve(
      LiveCluster live, String token, double firstSpeed, Probes probes, ProgressDisplay progress) {
    // A cluster's certificates need not name loopback, where a port-forward or a tunnel ends.
    boolean local = api.resolve().isLoopbackAddress() && hosts.listens();
    try (ControlServer server =
        new ControlServer(live, LivePage.PAGES, api, local ? null : hosts.certificates(), token)) {
      Access.ofThisProcess(server.url(), token).write(access.file());
      try {
        live.start(firstSpeed, progress);
        progress.close();
        probes.readyWhen(() -> true);
        announce(
            "The cluster is up, with its control API at "
                + server.url()
                + ". Steer it with 'lnetlab ctl', or from the page that 'lnetlab ctl page' names.");
        announce(
            "It is being recorded in " + live.recordingFile() + ", which 'lnetlab run' replays.");
        return live.run();
      } finally {
        access.file().toFile().delete();
      }
    }
  }

  private double parseSpeed() {
    try {
      return Pace.parseSpeed(speed);
    } catch (IllegalArgumentException bad) {
      throw new BadInput("--speed: " + bad.getMessage());
    }
  }

  private void announce(String line) {
    PrintWriter out = output.json() ? spec.commandLine().getErr() : spec.commandLine().getOut();
    out.println(line);
    out.flush();
  }
}
