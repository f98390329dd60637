package lnetlab.logs.incident;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Dice;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Diagnosed;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

/** The test knows the fault; the diagnosis has only the logs. */
class SiteRoundTripTest {
  private static final int RUNS = Integer.getInteger("site.runs", 40);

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
}
