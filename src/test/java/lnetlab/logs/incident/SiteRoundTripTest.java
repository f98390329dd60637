package lnetlab.logs.incident;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.io.Names;
import lnetlab.result.Impact;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Diagnosed;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/** The test knows the fault; the diagnosis has only the logs. */
class SiteRoundTripTest {
  private static final int RUNS = Integer.getInteger("site.runs", 40);

  private static final int FIRST = Integer.getInteger("site.first", 0);

  private record Strike(String kind, String yaml, List<Nid> nids) {}

  private static Strike draw(Scenario site, long seed) {
    Dice dice = new Dice(~seed);
    List<List<Nid>> all = site.nodes().directory().byNode();
    int node = dice.below(all.size());
    int other = (node + 1 + dice.below(all.size() - 1)) % all.size();
    String name = site.nodes().name(node);
    int at = dice.chance(0.3) ? 0 : dice.below(200);
    String span =
        "at: "
            + at
            + "s"
            + (dice.chance(0.2) ? "" : ", until: " + (at + dice.between(5, 600)) + "s");
    Nid nid = dice.pick(all.get(node));
    List<Nid> both = Stream.concat(all.get(node).stream(), all.get(other).stream()).toList();
    String kind =
        dice.pick(
            List.of("power-off", "pause", "link-down", "partition", "drop", "connection-reset"));
    if (kind.equals("connection-reset")
        && both.stream().anyMatch(each -> Nid.isNumbered(each.net()))) {
      kind = "partition";
    }
    return switch (kind) {
      case "link-down" -> new Strike(kind, "nid: " + nid + ", " + span, List.of(nid));
      case "partition" ->
          new Strike(
              kind,
              "between: [[%s], [%s]], %s".formatted(name, site.nodes().name(other), span),
              both);
      case "drop" ->
          new Strike(
              kind, "from: %s, to: %s, %s".formatted(name, site.nodes().name(other), span), both);
      case "connection-reset" ->
          new Strike(
              kind,
              "from: %s, to: %s, at: %ds".formatted(name, site.nodes().name(other), at),
              both);
      default -> new Strike(kind, "node: " + name + ", " + span, all.get(node));
    };
  }

  /** Most generated workloads are over in a moment, and a fault would seldom meet them. */
  private static String withSteadyTraffic(long seed) {
    String yaml = GeneratedSite.yaml(seed);
    Dice dice = new Dice(seed + 1);
    int last = (int) yaml.lines().filter(line -> line.startsWith("  h")).count() - 1;
    return dice.chance(0.4)
        ? yaml
        : yaml
            + "  - {op: %s, from: h%d, to: h%d, size: %s, count: 30, every: 10s}\n"
                .formatted(
                    dice.pick(List.of("get", "put, ack: true")),
                    last,
                    dice.below(last),
                    dice.pick(List.of("256B", "1MiB")));
  }

  @Test
  void theFirstIncidentNamesANidThatTheFaultStruck() {
    Map<String, Integer> failed = new TreeMap<>();
    List<String> missed = new ArrayList<>();
    for (long seed = 0; seed < RUNS; seed++) {
      String yaml = withSteadyTraffic(seed);
      Strike strike = draw(Lab.of(yaml).scenario(), seed);
      String text = yaml + "faults: [{kind: %s, %s}]\n".formatted(strike.kind(), strike.yaml());
      Diagnosed run = Diagnosed.run(Lab.of(text).scenario());
      if (run.result().totals().failed() > 0) {
        failed.merge(strike.kind(), 1, Integer::sum);
        List<Incident> incidents = run.diagnosis().incidents().listed();
        if (incidents.isEmpty()
            || strike.nids().stream()
                .noneMatch(nid -> nid.toString().equals(incidents.get(0).nid()))) {
          missed.add(seed + " " + strike.kind());
        }
      }
    }
    int total = failed.values().stream().mapToInt(count -> count).sum();
    System.out.printf(
        "%d sites: an operation failed in %d %s; missed %d: %s%n",
        RUNS, total, failed, missed.size(), missed);
    assertThat(total).isGreaterThan(RUNS / 5);
    assertThat(missed).hasSizeLessThanOrEqualTo(total / 20);
  }

  @Test
  void aServerThatStopsAnsweringShowsInItsClientsRpcTimeouts() {
    Diagnosed run =
        Diagnosed.run(
            Lab.of(
                    """
        nodes: {client: {nids: [1@kfi]}, server: {nids: [2@kfi]}}
        workload: [{op: write, file: f, from: client, to: server, size: 1MiB, count: 2, every: 20s}]
        faults: [{kind: pause, node: server, at: 3s}]
        """)
                .scenario());

    assertThat(run.logs().get("client")).contains("Request sent has timed out");
    assertThat(run.diagnosis().incidents().listed())
        .extracting(Incident::nid)
        .containsExactly("2@kfi");
  }

  @Test
  void noRunWithoutAFaultGivesAnIncident() {
    for (long seed = 0; seed < RUNS; seed++) {
      String yaml = GeneratedSite.yaml(seed);
      assertThat(Diagnosed.run(Lab.of(yaml).scenario()).diagnosis().isQuiet()).as(yaml).isTrue();
    }
  }

  /**
   * What a console shows by default: no debug or neterror lines, and repeats held back for longer
   * and longer.
   */
  private static String console(String host, String dk, boolean fromBoot) {
    Pattern form = Pattern.compile("\\w{8}:(\\w{8}):[^:]+:(\\d+)\\.\\d+:0:0:0:\\((\\S+)\\) (.*)");
    Map<String, long[]> quiet = new HashMap<>();
    StringBuilder console = new StringBuilder();
    for (String line : dk.lines().toList()) {
      Matcher parts = form.matcher(line);
      assertThat(parts.matches()).as(line).isTrue();
      int mask = Integer.parseInt(parts.group(1), 16);
      long second = Long.parseLong(parts.group(2));
      long[] window = quiet.computeIfAbsent(parts.group(3), unused -> new long[] {0, 1});
      boolean boot = line.contains("Added LNI") || line.contains("DEBUG MARKER");
      if ((mask & 0x206_0400) != 0 && (boot ? fromBoot : second >= window[0])) {
        window[1] = second > window[0] + 600 ? 1 : Math.min(1_200, 2 * window[1]);
        window[0] = second + window[1] / 2;
        console.append(
            "%s %s kernel: %s: %s%s\n"
                .formatted(
                    LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC)
                        .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                    host,
                    (mask & 0x6_0000) == 0 ? "LNet" : "LNetError",
                    (mask & 0x200_0000) == 0 ? "0:0:(" + parts.group(3) + ") " : "",
                    parts.group(4)));
      }
    }
    return console.toString();
  }

  /** An incident is right if it names a NID that was struck, and wrong if it is sure of another. */
  @Test
  void fromDefaultConsolesItIsRightOrSaysThatItIsUnsure() {
    Map<String, Integer> tally = new TreeMap<>();
    List<String> wrong = new ArrayList<>();
    for (long seed = FIRST; seed < FIRST + RUNS; seed++) {
      String yaml =
          withSteadyTraffic(seed)
              + (seed % 3 == 0
                  ? ""
                  : "  - {op: write, from: h!h0, to: h0, for: 600s, every: 10s}\n");
      Strike strike = draw(Lab.of(yaml).scenario(), seed);
      Lab lab = Lab.of(yaml + "faults: [{kind: %s, %s}]\n".formatted(strike.kind(), strike.yaml()));
      Diagnosed run =
          Diagnosed.run(
              (seed % 4 < 2 && !yaml.contains("@kfi") ? lab.set("driver.release=2.15.8") : lab)
                  .scenario());
      boolean fromBoot = seed % 2 == 0;
      Map<String, String> consoles = new TreeMap<>();
      run.logs()
          .forEach(
              (host, dk) ->
                  consoles.put(host, "Lustre: Mounted fs-client\n" + console(host, dk, fromBoot)));
      Optional<Incident> first = Diagnosed.of(consoles).incidents().harmful().stream().findFirst();
      String outcome =
          first
              .map(
                  incident ->
                      Names.of(incident.confidence())
                          + (incident.nid() == null
                              ? ", no NID"
                              : strike.nids().contains(Nid.parse(incident.nid()))
                                  ? ", right"
                                  : ", another NID"))
              .orElse(
                  run.result().impact() == Impact.NONE
                      ? "silent, as jobs saw nothing"
                      : "silent, though jobs noticed");
      tally.merge(outcome, 1, Integer::sum);
      if (outcome.matches("shown, [an].*")) {
        wrong.add(seed + " " + strike + " " + first.orElseThrow().message());
      }
    }
    System.out.printf("%d consoles: %s%n%s%n", RUNS, tally, String.join("\n", wrong));
    int right = tally.getOrDefault("shown, right", 0);
    assertThat(right + tally.getOrDefault("possible, right", 0)).isGreaterThan(RUNS / 10);
    assertThat(wrong).hasSizeLessThanOrEqualTo((right + wrong.size()) / 50);
  }
}
