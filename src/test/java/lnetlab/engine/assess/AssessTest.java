package lnetlab.engine.assess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.api.Lnetlab;
import lnetlab.io.Brackets;
import lnetlab.io.Json;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import lnetlab.testing.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssessTest {
  private static final String SITE =
      """
    nodes:
      cn[1-3]: {nids: ['10.1.0.[1-3]@o2ib1'], routes: [{net: o2ib2, gateway: rtr}]}
      login[1-2]: {nids: ['10.1.1.[1-2]@o2ib1'], routes: [{net: o2ib2, gateway: rtr3}]}
      rtr[1-8]: {nids: ['10.1.9.[1-8]@o2ib1', '10.2.9.[1-8]@o2ib2'], forwarding: true}
      oss: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: rtr}]}
    workload: [{op: write, from: [cn, login], to: oss, at: 5s, for: 330s, every: 15s, stagger: 15s}]
    """;

  private static final String PAIR =
      """
    nodes:
      cn[1-2]: {nids: ['10.1.0.[1-2]@o2ib']}
      oss: {nids: [10.1.0.9@o2ib]}
    switches: {leaf: ['10.1.0.[1-2]@o2ib']}
    workload: [{op: write, from: cn, to: oss, for: 300s, every: 10s}]
    """;

  @TempDir Path folder;

  @Test
  void theOneRouterOfTheLoginNodesIsTheirSinglePointOfFailure() {
    Assessment assessment = Lnetlab.parse(SITE).assess(Duration.ofMinutes(5));
    assertThat(assessment.baseline().impact()).isEqualTo(Impact.NONE);
    assertThat(assessment.outages())
        .filteredOn(
            outage -> outage.kind() == Assessment.Kind.NODE && outage.role().equals("router"))
        .satisfiesExactly(
            alone -> {
              assertThat(alone.alike()).containsExactly("rtr3");
              assertThat(alone.cutOff()).containsExactly("login1", "login2");
              assertThat(alone.evicted()).containsExactly("login1", "login2");
              assertThat(assessment.singlePointsOfFailure()).contains(alone);
            },
            others -> {
              assertThat(Brackets.fold(others.alike())).isEqualTo("rtr[1-2,4-8]");
              assertThat(others.impact()).isEqualTo(Impact.DELAYED);
              assertThat(others.cutOff()).isEmpty();
            });
  }

  @Test
  void eachRowAndItsRemedyAreRepeatedByTheirFiles() throws IOException {
    Console console = assess("all", "--tolerate", "delayed", "--json");
    assertThat(console.exit()).as(console.err()).isEqualTo(1);
    JsonNode row =
        Json.MAPPER
            .readTree(console.out())
            .get("outages")
            .valueStream()
            .filter(each -> each.get("kind").asText().equals("switch"))
            .findFirst()
            .orElseThrow();
    Lnetlab run = Lnetlab.load(Path.of(row.get("scenario").asText()));
    assertThat(run.run().evictions()).hasSize(row.get("evictions").asInt()).isNotEmpty();
    assertThat(Lnetlab.load(Path.of(row.at("/remedy/scenario").asText())).run().impact())
        .isEqualTo(Impact.DELAYED);
    assertThat(row.at("/remedy/cost").asText()).contains("its eviction came after");
    BigDecimal longest =
        row.get("at").decimalValue().add(row.get("longest_without_eviction").decimalValue());
    assertThat(run.set("faults.0.until", longest + "s").run().evictions()).isEmpty();
    assertThat(
            run.set("faults.0.until", longest.add(BigDecimal.valueOf(30)) + "s").run().evictions())
        .isNotEmpty();
    Pattern.compile("href=\"([^\"]+)\"")
        .matcher(Files.readString(folder.resolve("all/report.html")))
        .results()
        .forEach(link -> assertThat(folder.resolve("all").resolve(link.group(1))).exists());
  }

  @Test
  void shardsMergeIntoTheWhole() throws IOException {
    assertThat(assess("whole").exit()).isZero();
    assess("a", "--shard", "1/2");
    assertThat(Console.run("merge", folder.resolve("a"), "--out", folder.resolve("half")).err())
        .contains("missing: 2/2");
    assess("b", "--shard", "2/2");
    assertThat(
            Console.run(
                    "merge",
                    folder.resolve("b"),
                    folder.resolve("a"),
                    "--out",
                    folder.resolve("merged"))
                .exit())
        .isZero();
    assertThat(
            Files.readString(folder.resolve("merged/assessment.json"))
                .replace("/merged/", "/whole/"))
        .isEqualTo(Files.readString(folder.resolve("whole/assessment.json")));
  }

  @Test
  void aSiteThatFailsByItselfOrHasNoWorkSaysSo() {
    Assessment broken =
        Lnetlab.parse(PAIR.replace("op: write", "op: get, match: false"))
            .assess(Duration.ofSeconds(5));
    assertThat(broken.warnings().get(0)).contains("even with no fault");
    assertThatThrownBy(() -> Lnetlab.parse(PAIR.replaceAll("workload.*", "")).assess())
        .hasMessageContaining("there is no workload");
  }

  private Console assess(String out, String... more) throws IOException {
    Path site = Files.writeString(folder.resolve("site.yaml"), PAIR);
    return Console.run(
        Stream.concat(
                Stream.of("assess", site, "--outage", "4m", "--out", folder.resolve(out)),
                Stream.of(more))
            .toArray());
  }

  @Test
  void theOutageOfAnMdsThatOnlyBeatsEvictsNoClient() {
    Assessment found =
        Lnetlab.parse(
"""
nodes: {cn: {nids: [10.0.0.1@tcp]}, oss: {nids: [10.0.0.2@tcp]}, mds: {nids: [10.0.0.3@tcp]}}
files: {mds: mds}
workload: [{op: write, from: cn, to: oss, every: 10s, for: 900s}]
""")
            .assess();
    assertThat(found.outages())
        .filteredOn(outage -> List.of("mds", "10.0.0.3@tcp").contains(outage.target()))
        .hasSize(4)
        .allMatch(
            outage ->
                outage.impact() == Impact.NONE && outage.evictions() + outage.evictionsFelt() == 0);
  }
}
