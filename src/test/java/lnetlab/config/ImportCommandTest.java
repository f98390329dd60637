package lnetlab.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.io.Json;
import lnetlab.result.Result;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ImportCommandTest {
  private static final Path RECORDED = Path.of("../../shared/lnet/outputs");

  @TempDir Path folder;
  private String out = "";
  private String err = "";

  private int lnetlabImport(List<String> args) {
    Console console =
        Console.run(
            Stream.concat(Stream.of("import", "--force", "--out", folder), args.stream())
                .toArray());
    out = console.out();
    err = console.err();
    return console.exit();
  }

  private String scenario() throws IOException {
    return Files.readString(folder.resolve("scenario.yaml"));
  }

  /** The samples are in the shapes of public reports, and their answers are model-labelled. */
  static List<String> truths() throws IOException {
    return Files.readAllLines(Imports.SAMPLES.resolve("truth.jsonl"));
  }

  @ParameterizedTest
  @MethodSource("truths")
  void aSampleGivesItsNodeAndRuns(String row) throws IOException {
    JsonNode truth = Json.MAPPER.readTree(row);
    List<String> args =
        new ArrayList<>(
            List.of("--json", "n=" + Imports.SAMPLES.resolve(truth.get("file").asText())));
    truth.path("addresses").forEach(address -> args.add("--address=n=" + address.asText()));
    assertThat(lnetlabImport(args)).as(err).isZero();
    JsonNode answer = Json.MAPPER.readTree(out);
    JsonNode node = answer.get("nodes").get(0);
    assertThat(
            node.get("nids")
                .valueStream()
                .map(nid -> Nid.parse(nid.asText()).net().toString())
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            truth.get("nets").valueStream().map(JsonNode::asText).toList());
    assertThat(node.get("nids")).hasSize(truth.get("interfaces").asInt());
    assertThat(node.get("routes")).hasSize(truth.get("routes").asInt());
    assertThat(node.get("forwarding")).isEqualTo(truth.get("forwarding"));
    Imports.assertWorks(Files.readString(Path.of(answer.get("scenario").asText())));
  }

  @Test
  void theScenarioSaysHowToLoseARouterAndFollowsTheTimeoutAtItsTop() throws IOException {
    assertThat(lnetlabImport(List.of("client=" + Imports.SAMPLES.resolve("export.yaml")))).isZero();
    assertThat(out)
        .containsSubsequence(
            "Imported 1 node, and made up 3.", "made-up router", "Ignored:", "fmr_pool_size");
    String fault = scenario().replaceFirst("(?s).*--set '(.*)'\n", "$1");
    Lab lab = Lab.of(scenario()).set(fault, "lnet.lnet_transaction_timeout=10");
    assertThat(lab.scenario().plans())
        .allMatch(
            plan ->
                plan.site().settings().get(0).value() == 10 && plan.site().settings().size() == 1);
    Result result = lab.result();
    assertThat(result.warnings()).isEmpty();
    assertThat(result.digest()).isNotEqualTo(lab.set("faults=").result().digest());
  }

  @Test
  void exportsOfRealNodesImport() throws IOException {
    assumeTrue(Files.isDirectory(RECORDED), "the recorded outputs of lnetctl are not here");
    for (String kind : List.of("export", "export-backup")) {
      for (String node : List.of("multirail-client", "router", "routes-udsp-node")) {
        assertThat(lnetlabImport(List.of("n=" + RECORDED.resolve(kind + "." + node + ".yaml"))))
            .as(err)
            .isZero();
        Imports.assertWorks(scenario());
      }
      assertThat(scenario()).contains("lnetctl udsp add --dst 10.0.2.3@tcp2 --rte 10.0.1.11@tcp1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lnet.conf|write NAME=FILE",
        "a b=lnet.conf|a name has letters",
        "n=missing.conf|missing.conf: cannot read it: no such file",
        "n=x,--address=m=10.0.0.1|unknown node 'm'",
        "n=x,--address=10.0.0.1|write NAME=IP",
        "n[1-3]=x,--address=n=10.0.0.[1-2]|3 nodes and 2 addresses",
        "n[1-99999999]=x|more than the limit",
        "n[1-3]=x,--servers=n,--failover=n|a server with no partner",
        "n=x,--address=n=10.0.0.256|'10.0.0.256' is not an IPv4 address"
      })
  void badArgumentsAreRefusedAndLeaveNothing(String args, String message) {
    assertThat(lnetlabImport(List.of(args.split(",", -1)))).isEqualTo(2);
    assertThat(err).contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aSiteOfHundredsIsAShortScenarioWithEachWarningOnce(@TempDir Path files) throws IOException {
    Path client =
        Files.writeString(
            files.resolve("client.conf"),
            "options lnet networks=o2ib1(ib0) routes=\"o2ib2 10.1.255.[1-8]@o2ib1\" auto_dwn=1");
    Path router =
        Files.writeString(
            files.resolve("router.conf"),
            "options lnet networks=o2ib1(ib0),o2ib2(ib1) forwarding=enabled");
    Path server =
        Files.writeString(
            files.resolve("oss.conf"),
            "options lnet networks=o2ib2(ib0) routes=\"o2ib1 10.2.255.[1-8]@o2ib2\"");
    List<String> args =
        List.of(
            "cn[001-400]=" + client,
            "rtr[1-8]=" + router,
            "oss[01-16]=" + server,
            "--address=cn[001-400]=10.1.[0-1].[1-200]",
            "--address=rtr[1-8]=10.1.255.[1-8]",
            "--address=rtr[1-8]=10.2.255.[1-8]",
            "--address=oss[01-16]=10.2.0.[1-16]",
            "--servers=oss[01-16]",
            "--failover=oss[01-08]=oss[09-16]",
            "--driver=2.15.8",
            "--strict");
    assertThat(lnetlabImport(args)).as(err).isEqualTo(1);
    assertThat(out)
        .startsWith("Warnings:")
        .containsOnlyOnce("auto_dwn")
        .contains("cn[001-400]", "100 Gbit/s");
    assertThat(out.lines()).hasSizeLessThan(25);
    assertThat(scenario().lines()).hasSizeLessThan(50);
    assertThat(scenario()).contains("oss[01,09,02,10,");
    NodeTable nodes = Lab.of(scenario()).scenario().nodes();
    assertThat(nodes.nid(nodes.named("cn201").members(nodes.size())[0]))
        .hasToString("10.1.1.1@o2ib1");
  }
}
