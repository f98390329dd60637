package lnetlab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.check.Checker;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.World;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Units;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import lnetlab.testing.Lab;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
  private static final String CLEAN =
      """
      name: sample
      driver: 2.16.0
      nodes:
        server: {nid: 17@kfi}
        client: {nid: 1@kfi}
      fabric: {latency: 10us}
      workload:
        - {id: a, at: 1s, op: get, from: server, to: client, size: 1MiB}
        - {id: b, at: 2s, op: get, from: server, to: client, size: 1MiB}
      faults:
        - {kind: fail-loc, node: client, fail_loc: 0xF10D, until: 3s}
        - {kind: drop, op: b, packet: write, errno: ETIMEDOUT, probability: 1}
      """;

  @TempDir Path folder;

  static Stream<byte[]> variants() throws IOException {
    Stream<String> texts =
        Stream.of(
            CLEAN.replace("\n", "\r\n"),
            "\uFEFF" + CLEAN,
            "```yaml\n" + CLEAN + "```\n",
            CLEAN.replace(": ", ":\u00A0"),
            CLEAN.replace("1MiB", "1 MiB"),
            CLEAN.replace("1MiB", "1M"),
            CLEAN.replace("1MiB", "1048576"),
            CLEAN.replace("10us", "10µs"),
            CLEAN.replace("10us", "0.01 ms"),
            CLEAN.replace("op: get", "op: GET"),
            CLEAN.replace("@kfi", "@kfi0"),
            CLEAN.replace("0xF10D", "'0xF10D'"),
            CLEAN.replace("0xF10D", "61709"),
            CLEAN.replace("0xF10D", "CFS_KFI_FAIL_WRITE_EAGAIN"),
            CLEAN.replace("2.16.0", "2.16"),
            CLEAN.replace("2.16.0", "\"2.16\""),
            CLEAN.replace("ETIMEDOUT", "110"),
            CLEAN.replace("ETIMEDOUT", "-110"),
            CLEAN
                .replace("- {id: a", "- &a {id: a")
                .replaceFirst("\\{id: b.*", "{<<: *a, id: b, at: 2}"),
            Json.pretty(Document.parse("", CLEAN).tree()).replace("  ", "\t"));
    return Stream.concat(
        texts.map(text -> text.getBytes(StandardCharsets.UTF_8)),
        Stream.of(
            CLEAN.getBytes(StandardCharsets.UTF_16),
            ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)));
  }

  @ParameterizedTest(name = "variant {index}")
  @MethodSource("variants")
  void aFileAsPeopleSaveItGivesTheCleanResult(byte[] bytes) throws IOException {
    assertThat(new Lab(Scenario.load(Files.write(folder.resolve("variant.yaml"), bytes))).result())
        .isEqualTo(Lab.of(CLEAN).result());
  }

  @Test
  void everyErrorComesAtOnceWithFileLineAndCause() {
    assertThatThrownBy(
            () ->
                Lab.of(
                    """
        nodes:
          server: {nid: 17@kfi}
          client: {nid: 17@kfi0}
        fabric: {latency: 0}
        seed: 1
        seed: 2
        workload:
          - {op: get, from: sever, to: client, at: -1s}
          - {op: get, from: server, to: client, size: 2MiB, at: 99999999999h, cuont: 3}
        """))
        .isInstanceOf(BadInput.class)
        .hasMessage(
            """
        test.yaml:3: nodes.client.nid: duplicate NID 17@kfi; 'server' already has it
        test.yaml:4: fabric.latency: it is zero; use 1ns or more
        test.yaml:6: duplicate key 'seed'; it is already on line 5
        test.yaml:8: workload.0.at: '-1s' is negative; use zero or more
        test.yaml:8: workload.0.from: unknown node 'sever'; did you mean 'server'?
        test.yaml:9: workload.1: unknown key 'cuont'; did you mean 'count'?
        test.yaml:9: workload.1.at: '99999999999h' is too large; the limit is 10 years
        test.yaml:9: workload.1.size: '2MiB' is more than an LNet message holds; use at most 1MiB""");
  }

  static Stream<Arguments> excesses() {
    String bomb =
        "nodes: &a0 [x, x]\n"
            + IntStream.range(1, 25)
                .mapToObj(i -> "x-" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n")
                .collect(Collectors.joining());
    return Stream.of(
        Arguments.of("nodes: " + "#\n".repeat(3 << 20), "limit of 4MiB"),
        Arguments.of("nodes: " + "[".repeat(10_000), "Nesting Depth"),
        Arguments.of(bomb, "500000 values"),
        Arguments.of("nodes: &a {x: *a}", "32 levels"),
        Arguments.of(
            "nodes: {a: {nid: 1@kfi, count: 40000}, b: {nid: 50000@kfi, count: 40000}}",
            "limit of 60000 nodes"),
        Arguments.of(
            "nodes: {a: {nid: 1@kfi, count: 9000}}\nworkload: [{op: get, from: a, to: a}]",
            "pairs"),
        Arguments.of("version: 2\nnodes: {}", "needs a newer one"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("excesses")
  void aFilePastALimitIsRefused(String text, String message) {
    assertThatThrownBy(() -> Lab.of(text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Property(tries = 2000, seed = "17271")
  void noTextBreaksAUnitOrNidParser(@ForAll long seed) {
    Dice dice = new Dice(seed);
    List<String> pieces =
        List.of(
            "0",
            "1",
            "99999999999",
            ".",
            "-",
            "e",
            "E99",
            "_",
            " ",
            "0x",
            "us",
            "h",
            "MiB",
            "k",
            "/s",
            "bps",
            "%",
            "@",
            "kfi",
            "|",
            "\u0000",
            "٣");
    String text =
        IntStream.range(0, dice.below(6))
            .mapToObj(i -> dice.pick(pieces))
            .collect(Collectors.joining());
    for (Function<String, ?> parser :
        List.<Function<String, ?>>of(
            Units::duration,
            Units::size,
            Units::bandwidth,
            Units::rate,
            Units::probability,
            Units::bits,
            Units::status,
            Nid::parse,
            Terms::failLoc)) {
      try {
        assertThat(parser.apply(text)).isNotNull();
      } catch (IllegalArgumentException refusal) {
        assertThat(refusal).as(text).isExactlyInstanceOf(IllegalArgumentException.class);
      }
    }
  }

  @Property(tries = 500, seed = "17271")
  void timesAndSizesReadBackAsTheyArePrinted(@ForAll long number) {
    long time = Math.floorMod(number, Units.MAX_DURATION) >> (number & 63);
    assertThat(Units.duration(Time.format(time))).isEqualTo(time);
    assertThat(Units.size(Units.formatSize(time >> 20))).isEqualTo(time >> 20);
  }

  /** Damages the catalogue's files. Each must be refused in words, or else be able to run. */
  @Test
  @Timeout(600)
  void noDamageToAScenarioGivesAStackTraceOrAHang() throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path file : Lab.catalogue()) {
      texts.add(Files.readString(file).replaceFirst("(?s)description:.*?\n(?=[a-z])", ""));
    }
    List<String> junk =
        List.of(
            "",
            "0",
            "-1",
            "[]",
            "{}",
            "[[]]",
            "{a: b}",
            "null",
            "*x",
            "&x",
            "!!set",
            "\"",
            "\t",
            "<<",
            "1e9",
            "server",
            "parent",
            "child",
            "first",
            "get",
            "exit",
            "\n",
            "\u0001",
            "{op: first, event: ended}",
            "? ",
            "'\\U'",
            "\"\\UFFFFFFFF\"");
    Pattern token = Pattern.compile("[\\w.@#-]+|\\{[^{}]*\\}");
    int refused = 0;
    int tries = Integer.getInteger("fuzz.tries", 4000);
    for (int seed = 0; seed < tries; seed++) {
      Dice dice = new Dice(seed);
      String text = dice.pick(texts);
      for (int cuts = 1 + dice.below(2); cuts > 0; cuts--) {
        List<MatchResult> tokens = token.matcher(text).results().toList();
        MatchResult victim = dice.pick(tokens);
        text =
            text.substring(0, victim.start())
                + (dice.chance(0.5) ? dice.pick(junk) : dice.pick(tokens).group())
                + text.substring(victim.end());
      }
      try {
        Scenario scenario = Scenario.of(Document.parse("fuzz.yaml", text));
        new World(scenario, new Checker(scenario, false)).run(3000);
      } catch (BadInput bad) {
        assertThat(bad.getMessage()).startsWith("fuzz.yaml");
        refused++;
      } catch (RuntimeException crash) {
        throw new AssertionError(text, crash);
      }
    }
    assertThat(refused).isBetween(tries / 2, tries - tries / 100);
  }
}
