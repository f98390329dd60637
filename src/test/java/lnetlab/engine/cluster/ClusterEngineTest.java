package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Origin;
import lnetlab.testing.Generated;
import lnetlab.testing.Lab;
import lnetlab.testing.Launch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on real JVMs, started through the command line. */
class ClusterEngineTest {
  private static final Lab ENDLESS =
      Lab.of("workload: [{op: get, from: server, to: client, count: 100000000, concurrency: 8}]");

  @TempDir Path folder;

  private Result assertSameAsSim(Launch launch, Lab lab) throws Exception {
    try (launch) {
      Result result = launch.result();
      assertThat(result)
          .usingRecursiveComparison()
          .ignoringFields(
              "engine",
              "processes",
              "scenario",
              "warnings",
              "preventedBy",
              "evictions.preventedBy",
              "commands")
          .isEqualTo(lab.result());
      // The cluster's result is read from JSON, which does not tell an int from a long.
      assertThat(result.commands()).hasToString(lab.result().commands().toString());
      assertThat(result.processes())
          .extracting(Result.Jvm::pid)
          .doesNotHaveDuplicates()
          .noneMatch(pid -> ProcessHandle.of(pid).isPresent());
      return result;
    }
  }

  @Test
  void theTicketRunsOnSixJvmsWhileAnotherRunGoesOn() throws Exception {
    Lab ticket = Lab.file("lu-17271");
    Lab reboot = Lab.file("reboot-under-load");
    Files.writeString(
        Files.createDirectories(folder.resolve("out/logs")).resolve("fabric-1.log"),
        "an earlier run");
    Files.createFile(folder.resolve("out/logs/.lnetlab-logs"));
    try (Launch other = Launch.run(folder.resolve("other"), reboot.scenario(), Map.of())) {
      Result result = assertSameAsSim(Launch.run(folder, ticket.scenario(), Map.of()), ticket);
      assertThat(result.processes())
          .extracting(Result.Jvm::role)
          .containsExactly("conductor", "fabric", "fabric", "node", "node", "node");
      assertThat(folder.resolve("out/logs/fabric-1.log"))
          .content()
          .contains("Welcome from", "@127.0.0.1:")
          .doesNotContain("an earlier run");
      assertThat(assertSameAsSim(other, reboot).processes())
          .extracting(Result.Jvm::name)
          .containsExactly("conductor", "fabric-0", "client", "client", "server");
    }
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(
      strings = {
        "test/resources/lnet-cases/rpc/idle-evicted.yaml",
        "../scenarios/files/failover-absent-client.yaml"
      })
  void anEvictionAndAFailoverGiveSimsDigest(String file) throws Exception {
    Lab lab = new Lab(Scenario.load(Path.of(file)));
    assertThat(assertSameAsSim(Launch.run(folder, lab.scenario(), Map.of()), lab).evictions())
        .hasSize(1);
  }

  @Test
  @Tag("slow")
  void memoryTriggersAndFileIoGiveSimsDigest() throws Exception {
    Map<String, Object> tlb = Lab.file("cow-stale-tlb").scenario().document().tree();
    Map<String, Object> fork = Lab.file("fork-registered-buffer").scenario().document().tree();
    Lab lab =
        new Lab(
            Scenario.of(
                Lab.file("file-write-corruption")
                    .scenario()
                    .document()
                    .edit(
                        root -> {
                          Document.asMap(root.get("nodes"))
                              .putAll(
                                  Map.of(
                                      "server",
                                      Map.of("nid", "17@kfi", "memory", tlb.get("memory")),
                                      "client",
                                      Map.of("nid", "1@kfi", "memory", fork.get("memory"))));
                          root.put("order", tlb.get("order"));
                          String processes =
                              Document.of(Origin.named(""), Map.of("tlb", tlb.get("processes")))
                                      .toYaml()
                                      .replace("host", "server")
                                  + Document.of(
                                          Origin.named(""), Map.of("fork", fork.get("processes")))
                                      .toYaml()
                                      .replace("host", "client")
                                      .replace("peer", "server")
                                      .replace("parent", "sender")
                                      .replace("child", "helper");
                          Document.parse("", processes)
                              .tree()
                              .values()
                              .forEach(
                                  more ->
                                      Document.asMap(
                                              root.computeIfAbsent(
                                                  "processes", key -> Document.map()))
                                          .putAll(Document.asMap(more)));
                        })));
    assertThat(assertSameAsSim(Launch.run(folder, lab.scenario(), Map.of()), lab).kinds())
        .contains(ViolationKind.CORRUPTION, ViolationKind.STALE_DMA, ViolationKind.STALE_READ);
  }

  @Test
  @Tag("slow")
  void aLoopIsStoppedWhereSimStopsIt() throws Exception {
    Lab lab =
        Lab.of(
            "settle: 1s\ndriver: {timeout: 1s, response_timeout: 1s}\nfiles: {timeout: 1s}\nfabric: {retry_timeout: 1s}\n"
                + Lab.LOOP);

    assertThat(assertSameAsSim(Launch.run(folder, lab.scenario(), Map.of()), lab).kinds())
        .contains(ViolationKind.HANG);
  }

  /** More seeds run with {@code -Dcluster.seeds=20}. */
  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("cluster.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("slow")
  void generatedChaosGivesSimsDigest(long seed) throws Exception {
    Lab lab = Generated.chaotic(seed);
    assertSameAsSim(Launch.run(folder, lab.scenario(), Map.of()), lab);
  }

  @ParameterizedTest
  @CsvSource({
    "KILL, FABRIC, 3, fabric-0 failed: its JVM (pid",
    "STOP, NODE, 3, has been silent",
    "TERM, launcher, 143, interrupted",
    "KILL, launcher, 137, ''"
  })
  @Tag("slow")
  void aSignalEndsTheRunWithNoVerdictAndNoProcessLeft(
      String signal, String victim, int code, String message) throws Exception {
    try (Launch launch =
        Launch.run(
            folder,
            ENDLESS.scenario(),
            Map.of(),
            "--patience",
            signal.equals("STOP") ? "6s" : "30s")) {
      List<ProcessHandle> children = launch.awaitMidRun();
      assertThat(children).hasSize(3);
      long pid =
          victim.equals("launcher")
              ? launch.process().pid()
              : children.stream()
                  .filter(child -> roleOf(child).contains(victim))
                  .findFirst()
                  .orElseThrow()
                  .pid();

      assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid).start().waitFor())
          .isZero();

      assertThat(launch.exitCode()).isEqualTo(code);
      assertThat(launch.errors()).contains(message).doesNotContain("\tat ");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> children.stream().allMatch(child -> roleOf(child).isEmpty()));
      assertThat(folder.resolve("stdout")).isEmptyFile();
      assertThat(folder.resolve("out/result.json")).doesNotExist();
    }
  }

  /** The end of a JVM's command line, which is empty once it has died. */
  private static String roleOf(ProcessHandle jvm) {
    try {
      return Files.readString(Path.of("/proc/" + jvm.pid() + "/cmdline"))
          .replaceFirst("(?s).*Child", "");
    } catch (IOException gone) {
      return "";
    }
  }

  @Test
  @Tag("slow")
  void stoppingATransactionActorEndsTheRunWithNoVerdict() throws Exception {
    try (Launch launch =
        Launch.run(
            folder,
            ENDLESS.scenario(),
            Map.of(
                "LNETLAB_JAVA_OPTS",
                "-Dakka.extensions.0=" + TransactionStopper.class.getName()))) {
      await().atMost(Duration.ofMinutes(1)).until(() -> launch.process().children().count() == 3);
      List<ProcessHandle> children = launch.process().children().toList();
      assertThat(launch.exitCode()).isEqualTo(3);
      assertThat(launch.errors()).contains("the actor of transaction", "There is no verdict");
      assertThat(children).noneMatch(ProcessHandle::isAlive);
    }
  }
}
