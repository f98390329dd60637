package lnetlab.engine.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.cli.Exit;
import lnetlab.engine.sim.Sim;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Console;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cluster that is started by hand, and the guards on where it listens. */
@Tag("slow")
class RolesTest {
  @TempDir static Path folder;
  private static Path scenario;
  private static Path ours;
  private static Path theirs;

  @BeforeAll
  static void prepare() throws Exception {
    scenario =
        Files.writeString(
            folder.resolve("reboot.yaml"),
            """
        nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
        workload: [{op: get, from: server, to: client, count: 5, every: 100s}]
        faults: [{kind: power-off, node: client, at: 150s, until: 160s}]
        """);
    ours = Authority.issue(folder.resolve("ours"));
    theirs = Authority.issue(folder.resolve("theirs"));
    // The stranger trusts our CA, so any refusal is ours.
    Files.copy(
        ours.resolve("ca.crt"), theirs.resolve("ca.crt"), StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  void aNodeWithACertificateFromAnotherCaIsRefusedAndOneFromOursRuns() throws IOException {
    String address = "127.0.0.1:" + freePort();
    Path out = folder.resolve("out");
    try (Program conductor =
            new Program(
                folder.resolve("conductor.log"),
                "role",
                "conductor",
                scenario,
                "--listen",
                address,
                "--tls",
                ours,
                "--out",
                out);
        Program fabric = role("fabric", 0, address, ours);
        Program server = role("node", 0, address, ours)) {
      server.awaitOutput("The conductor has answered");
      fabric.awaitOutput("The conductor has answered");
      try (Program stranger = role("node", 1, address, theirs)) {
        stranger.awaitOutput("certificate_unknown");
        assertThat(stranger.output()).doesNotContain("The conductor has answered");
        assertThat(conductor.output()).doesNotContain("the run begins");
      }
      try (Program client = role("node", 1, address, ours)) {
        Stream.of(conductor, fabric, server, client)
            .forEach(each -> each.assertEndsWith(Exit.AS_EXPECTED));
        assertThat(client.output()).containsOnlyOnce("was powered off");
      }
    }
    Result result = Program.resultIn(out);
    assertThat(result.digest()).isEqualTo(Sim.run(Scenario.load(scenario)).result().digest());
    assertThat(result.processes()).filteredOn(jvm -> jvm.name().equals("client")).hasSize(2);
  }

  @Test
  void theControlApiOverTlsRefusesACertificateFromAnotherCa() throws IOException {
    Path alone = Files.writeString(folder.resolve("alone.yaml"), "nodes: {server: {nid: 17@kfi}}");
    Path access = folder.resolve("tls.json");
    try (Program up =
        new Program(
            folder.resolve("up.log"),
            "up",
            alone,
            "--tls",
            ours,
            "--access",
            access,
            "--out",
            folder.resolve("live"))) {
      up.awaitOutput("https://127.0.0.1:");
      assertThat(Console.run("ctl", "down", "--access", access, "--tls", theirs).exit())
          .isEqualTo(Exit.EMULATOR_FAILED);
      assertThat(Console.run("ctl", "down", "--access", access, "--tls", ours).out())
          .contains("going down");
      up.assertEndsWith(Exit.AS_EXPECTED);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "up SCENARIO --api 0.0.0.0, beyond loopback",
    "role conductor SCENARIO --listen localhost:TAKEN --bind 0.0.0.0, beyond loopback",
    "role fabric 0 --conductor 127.0.0.1:TAKEN --bind 0.0.0.0, beyond loopback",
    "role node 0 --conductor 127.0.0.1:TAKEN --bind 0.0.0.0, beyond loopback",
    "up SCENARIO --api 127.0.0.1:TAKEN, cannot listen on 127.0.0.1:",
    "role conductor SCENARIO --listen 127.0.0.1:TAKEN, cannot listen on 127.0.0.1:",
    "role fabric 0 --conductor 127.0.0.1:TAKEN --listen 127.0.0.1:TAKEN, cannot listen on 127.0.0.1:",
    "role node 0 --conductor 127.0.0.1:TAKEN --probes 127.0.0.1:TAKEN, cannot listen on 127.0.0.1:",
    "role conductor SCENARIO, needs --listen",
    "role node 0 --conductor 127.0.0.1, needs a port",
    "role node 0 --conductor 127.0.0.1:99999, is not HOST",
    "role node 0 --conductor 127.0.0.1:TAKEN --tls SCENARIO, the --tls folder needs"
  })
  @Timeout(60)
  void aBadAddressEndsWithAClearMessageAndNoProcess(String command, String message)
      throws IOException {
    List<ProcessHandle> before = ProcessHandle.current().children().toList();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Console answer =
          Console.run(
              Stream.of(command.replace("TAKEN", Integer.toString(taken.getLocalPort())).split(" "))
                  .map(word -> word.equals("SCENARIO") ? scenario : word)
                  .toArray());
      assertThat(answer.exit()).isEqualTo(Exit.BAD_INPUT);
      assertThat(answer.err()).contains(message).doesNotContain("Exception");
    }
    assertThat(ProcessHandle.current().children()).isSubsetOf(before);
  }

  private static Program role(String role, int number, String conductor, Path tls)
      throws IOException {
    return new Program(
        Files.createTempFile(folder, role, ".log"),
        "role",
        role,
        number,
        "--conductor",
        conductor,
        "--tls",
        tls);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
