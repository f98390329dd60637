package lnetlab.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import lnetlab.engine.cluster.Probes;
import lnetlab.engine.cluster.ResultsArchive;
import lnetlab.engine.cluster.Supervisor;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.engine.cluster.actor.PodDiscovery;
import lnetlab.engine.cluster.actor.Roles;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.wire.Role;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "role",
    description = "Runs one part of a cluster, in a pod or on a host of its own.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = ConductorCommand.class)
final class RoleCommand {
  private static final String CONDUCTOR = "The conductor's --listen, spelt the same way.";

  @Spec private CommandSpec spec;

  @Command(name = "fabric", description = "Runs a member of the fabric until the run is over.")
  int fabric(
      @Parameters(paramLabel = "NUMBER", description = "The member's number, from 0.") int number,
      @Option(
              names = "--conductor",
              required = true,
              paramLabel = "HOST:PORT",
              converter = NetworkOptions.Address.class,
              description = CONDUCTOR)
          HostPort conductor,
      @Option(
              names = "--discover",
              paramLabel = "LABELS",
              description = "Finds the other members among the Kubernetes pods with these labels.")
          @Nullable String labels,
      @Option(
              names = "--members",
              paramLabel = "N",
              defaultValue = "1",
              description = "How many pods --discover waits for. Default: 1.")
          int members,
      @Mixin NetworkOptions hosts) {
    check(number, conductor);
    Network network = hosts.network();
    if (labels != null) {
      new HostPort(network.bindHost(), PodDiscovery.PORT).checkFree();
    }
    RoleSettings role =
        new RoleSettings(
            Network.conductorAt(conductor),
            Role.FABRIC,
            number,
            hosts.patience(),
            false,
            Runtime.getRuntime()::halt);
    try (Probes probes = hosts.openProbes()) {
      Logging.sendTo(System.err);
      Roles.serveMember(
          role,
          network,
          labels == null ? null : new PodDiscovery(labels, members),
          probes::readyWhen);
    }
    throw new EmulatorFailure("the member's actor system ended, for the reason above");
  }

  @Command(
      name = "node",
      description = "Runs a node until the run is over, in a new JVM after each power-off.")
  void node(
      @Parameters(paramLabel = "NUMBER", description = "The node's place in the scenario, from 0.")
          int number,
      @Option(
              names = "--conductor",
              required = true,
              paramLabel = "HOST:PORT",
              converter = NetworkOptions.Address.class,
              description = CONDUCTOR)
          HostPort conductor,
      @Mixin NetworkOptions hosts) {
    check(number, conductor);
    Network network = hosts.network();
    if (network.address().port() != 0) {
      throw new BadInput(
          "a node takes a free port at each boot, so that nothing for its last JVM reaches the next; give --listen only a host");
    }
    Supervisor supervisor =
        new Supervisor(
            number, conductor, network, hosts.patience(), spec.commandLine().getErr()::println);
    try (Probes probes = hosts.openProbes()) {
      probes.readyWhen(supervisor::hasJvm);
      supervisor.run();
    }
  }

  @Command(
      name = "results",
      description = "Waits for SIGTERM, and then prints a folder as a zip file in Base64.")
  void results(
      @Parameters(paramLabel = "DIR", description = "The folder that another container fills.")
          Path folder,
      @Option(
              names = "--probes",
              paramLabel = "HOST:PORT",
              converter = NetworkOptions.Address.class,
              description = "Answers /alive and /ready there, in plain HTTP.")
          @Nullable HostPort address)
      throws InterruptedException {
    if (!Files.isDirectory(folder)) {
      throw new BadInput(folder + " is not a folder");
    }
    Main.endQuietly();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> printAndHalt(folder), "print-results"));
    try (Probes probes = new Probes(address)) {
      probes.readyWhen(() -> true);
      new CountDownLatch(1).await();
    }
  }

  @Command(
      name = "join",
      hidden = true,
      description = "Joins the parts of a scenario that is too large for one ConfigMap.")
  void join(
      @Parameters(index = "0", paramLabel = "FILE") Path whole,
      @Parameters(index = "1..*", paramLabel = "PART", arity = "1..*") List<Path> parts) {
    try {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      for (Path part : parts) {
        Files.copy(part, joined);
      }
      // A container that starts again finds what it wrote before.
      if (!Files.exists(whole)) {
        Files.write(whole, joined.toByteArray());
      } else if (!Arrays.equals(Files.readAllBytes(whole), joined.toByteArray())) {
        throw new BadInput(whole + " is in the way; move it");
      }
    } catch (IOException failure) {
      throw EmulatorFailure.writing(whole, failure);
    }
  }

  private void printAndHalt(Path folder) {
    try {
      spec.commandLine()
          .getOut()
          .println(ResultsArchive.encode(folder, ResultsArchive.USUAL_LIMIT));
      Runtime.getRuntime().halt(Exit.AS_EXPECTED);
    } catch (IOException failure) {
      spec.commandLine()
          .getErr()
          .println("cannot read " + folder + ": " + BadInput.reason(failure));
      Runtime.getRuntime().halt(Exit.EMULATOR_FAILED);
    }
  }

  private static void check(int number, HostPort conductor) {
    if (number < 0) {
      throw new BadInput("the number must be 0 or more");
    }
    if (conductor.port() == 0) {
      throw new BadInput("--conductor needs a port, as in " + conductor + ":25520");
    }
  }
}
