package lnetlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import lnetlab.result.ViolationKind;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExploreCommandTest {
  private static final Path GETS = Lab.CATALOGUE.resolve("search/three-gets.yaml");
  private static final Path RAILS = Lab.CATALOGUE.resolve("search/two-rails.yaml");

  @TempDir private Path folder;
  private int outputs;

  private Console explore(Path scenario, String options) {
    return Console.run(
        Stream.concat(
                Stream.of("explore", scenario, "--out", folder.resolve("out-" + ++outputs)),
                Stream.of(options.split(" ")))
            .toArray());
  }

  private static String read(JsonNode finding, String key) throws IOException {
    return Files.readString(Path.of(finding.get(key).asText()));
  }

  @Test
  void aCleanResultSaysWhatItLeftOutAndWhichFixItNeverReached() {
    Console clean =
        explore(
            GETS,
            "--exhaustive --require-complete --set chaos.max_faults=1 --with rotate-mr-keys,status-after-timeout");
    assertThat(clean.exit()).isZero();
    assertThat(clean.out())
        .contains("Not covered:", "Operations:", "Faults:", "Key widths:", "Timing:", "65,534")
        .contains("Warning: the branch that status-after-timeout changes was never reached")
        .doesNotContain("rotate-mr-keys changes was never");
  }

  @Test
  void shardsAddUpTheirCountsOfFixes() throws IOException {
    String options = "--runs 500 --json --with purge-peer,key-before-peer,session-key-in-request";
    explore(GETS, options + " --shard 1/2");
    explore(GETS, options + " --shard 2/2");
    JsonNode merged =
        Console.run(
                "merge",
                folder.resolve("out-1"),
                folder.resolve("out-2"),
                "--json",
                "--out",
                folder.resolve("merged"))
            .json();
    assertThat(merged.at("/coverage/fixes/purge-peer").asLong()).isPositive();
    assertThat(merged.at("/coverage/fixes"))
        .isEqualTo(explore(GETS, options).json().at("/coverage/fixes"));
  }

  @Test
  void aSearchThatStopsEarlyExitsWithThreeOnlyIfItMustBeComplete() {
    String options = "--exhaustive --driver 2.16.0 --for 1ns";
    assertThat(explore(GETS, options).exit()).isZero();
    Console strict = explore(GETS, options + " --require-complete");
    assertThat(strict.exit()).isEqualTo(3);
    assertThat(strict.out()).contains("NOT complete");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --require-complete             | goes with --exhaustive
      --against purge-peer           | use RELEASE, +FIX or -FIX
      --against +purge-pear          | purge-peer
      --against 2.16.0,2.17.0        | two releases
      --against=+purge-peer,-purge-peer | both adds
      --against 2.15.8               | not modelled at 2.15.8
      """)
  void optionsThatCannotBeMetAreRefused(String options, String message) {
    Console refused = explore(GETS, options);
    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err()).contains(message);
  }

  @Test
  void aLostStatusNeedsOnlyOneFailLocAndItsTicketHasTheCommandThatWasRun() throws IOException {
    Path scenario =
        Files.writeString(
            folder.resolve("unmatched.yaml"),
            """
            nodes: {"*server*": {nid: 17@kfi}, client: {nid: 1@kfi}}
            workload: [{op: get, from: "*server*", to: client, size: 1MiB, match: false, count: 2}]
            chaos: {kinds: [delay], max_faults: 1}
            """);
    JsonNode finding = explore(scenario, "--exhaustive --json").json().at("/findings/0");
    assertThat(finding.get("text").asText())
        .contains("fail_loc: ", "0xF105")
        .doesNotContain("delay");
    assertThat(read(finding, "ticket"))
        .contains("## Story", "found on 2.17.0", "## Assumptions", finding.get("text").asText())
        .contains("On \\*server\\* (17@kfi):", "\nlctl set_param fail_loc=0xF105\n")
        .contains("--from node1 --to node0 brw write check=full size=1048576", "is corrupted");
    Lab commands = Lab.of(read(finding, "commands"));
    assertThat(commands.scenario().faults()).isEmpty();
    assertThat(commands.result().kinds()).containsExactly(ViolationKind.CORRUPTION);
  }

  @Test
  void aRegressionsTicketTakesTheLinkDownAndShardsFindTheSame() throws IOException {
    String options =
        "--runs 25 --json --set chaos.kinds=[link-down] --without use-fatal-ni --against +use-fatal-ni --shard 1/1";
    Console found = explore(RAILS, options);
    JsonNode finding = found.json().at("/findings/0");
    assertThat(found.exit()).isEqualTo(1);
    assertThat(finding.get("kind").asText()).isEqualTo("regression");
    assertThat(read(finding, "ticket")).contains("ip link set eth0 down", "--with use-fatal-ni");
    assertThat(
            Console.run(
                    "merge", folder.resolve("out-1"), "--json", "--out", folder.resolve("merged"))
                .json()
                .at("/findings/0/text"))
        .isEqualTo(finding.get("text"));
  }
}
