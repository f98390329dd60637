package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.rpc.FileParameter;
import lnetlab.rpc.FileSettings;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every output tells of an eviction. */
class EvictionOutputTest {
  private static final Path EVICTION = Lab.CATALOGUE.resolve("files/eviction.yaml");

  @TempDir private Path folder;

  @Test
  void aRunExplainsItInEachOfItsFiles() throws IOException {
    String out =
        Console.run("run", EVICTION, "--engine", "sim", "--dk", "--perfetto", "--out", folder)
            .out()
            .replaceAll("\\s+", " ");

    assertThat(out)
        .contains(
            "a client was evicted",
            "DISCONN at 28.8s, EVICTED at",
            "it evicts client, by the ping timer that began at 1s",
            "the ping timer allows 100 s",
            "discarded 1MiB",
            "--set files.ldlm_enqueue_min=200s does not evict it");
    assertThat(
            Json.MAPPER
                .readTree(folder.resolve("result.json").toFile())
                .at("/evictions/0/discarded_bytes")
                .asInt())
        .isEqualTo(1 << 20);
    assertThat(folder.resolve("report.html"))
        .content()
        .contains("client to oss", "title=\"DISCONN from", "the ping timer allows 100 s");
    assertThat(folder.resolve("trace.json"))
        .content()
        .contains("import of oss", "evicted by the ping timer");
    assertThat(
            Console.run(
                    "diagnose",
                    folder.resolve("dk/client.log"),
                    folder.resolve("dk/oss.log"),
                    "--json",
                    "--out",
                    folder.resolve("read"))
                .out())
        .contains(
            "was evicted by the ping timer", "a server evicted this client", "discarded data");
  }

  @Test
  void inspectShowsTheImportAtThatMoment() throws IOException {
    JsonNode own =
        Console.run("inspect", EVICTION, "--at", "20s", "--node", "client", "--json")
            .json()
            .at("/nodes/0/imports/0");
    assertThat(Stream.of("state", "in_flight", "dirty_bytes").map(key -> own.get(key).asText()))
        .containsExactly("FULL", "1", "1048576");
  }

  @Test
  void aSweepCountsEvictionsAndTimeoutsInEachCell() throws IOException {
    JsonNode cells =
        Console.run(
                "sweep",
                EVICTION,
                "--seeds",
                "1-2",
                "--vary",
                "faults.0.until=12s,190s",
                "--json",
                "--out",
                folder)
            .json()
            .get("cells");
    assertThat(cells.findValuesAsText("evictions")).containsExactly("0", "2");
    assertThat(cells.findValues("rpc_timeouts"))
        .map(count -> count.asInt() > 0)
        .containsExactly(false, true);
  }

  @Test
  void importReadsModuleOptionsAndLctlLines() throws IOException {
    Path client =
        Files.writeString(
            folder.resolve("client.conf"),
            """
    options lnet networks=tcp
    options ptlrpc at_min=15 ldlm_enqueue_min=260
    lctl set_param osc.*.max_rpcs_in_flight=32 osc.*.max_pages_per_rpc=16M mdc.*.max_rpcs_in_flight=64
    """);
    Path server =
        Files.writeString(
            folder.resolve("oss.conf"),
            """
    options lnet networks=tcp
    options obdclass at_min=40
    /usr/sbin/lctl conf_param fs.sys.timeout=300
    """);
    Console run =
        Console.run("import", "client=" + client, "oss=" + server, "--out", folder.resolve("site"));

    Scenario site = Scenario.load(folder.resolve("site/scenario.yaml"));
    FileSettings settings = site.plans().get(0).fileSettings();
    assertThat(
            Stream.of(
                    FileParameter.TIMEOUT,
                    FileParameter.AT_MIN,
                    FileParameter.LDLM_ENQUEUE_MIN,
                    FileParameter.MAX_RPCS_IN_FLIGHT,
                    FileParameter.MAX_PAGES_PER_RPC)
                .map(settings::get))
        .containsExactly(300, 15, 260, 32, 4096);
    assertThat(site.file().commands())
        .extracting(CommandEntry::node, CommandEntry::run)
        .containsExactly(tuple(List.of("oss"), "lctl set_param at_min=40"));
    assertThat(run.out()).contains("mdc.*.max_rpcs_in_flight");
  }
}
