package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import lnetlab.io.Names;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The checker knows which operation caused each packet; the diagnosis has only the log. */
class ChaosRoundTripTest {
  private static final int RUNS = Integer.getInteger("chaos.runs", 800);
  private static final int SKEW_EVERY = Integer.getInteger("chaos.skew.every", 11);

  private static final String SCENARIO =
      """
      seed: %d
      driver: {release: %s, timeout: 20s}
      nodes:
        server: {nid: 17@kfi}
        client: {nid: 1@kfi, count: %d}
      fabric: {jitter: %s}
      workload:
        - {id: pull, op: get, from: server, to: client, size: 1MiB, count: 12, every: %s}
        - {id: push, at: 3s, op: put, from: server, to: client, size: 64KiB, count: 4, every: 25s}
        - {id: miss, at: 5s, op: get, from: server, to: client, size: 1MiB, match: false, count: 3, every: 33s}
        - {id: back, at: 7s, op: get, from: client, to: server, size: 1MiB, count: 3, every: 40s}
      faults:
        - {kind: delay, packet: %s, probability: %s, by: %ds}
      chaos: {max_faults: 5, max_delay: 60s}
      """;

  private static Scenario generate(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    String text =
        SCENARIO.formatted(
            seed,
            Kfilnd.RELEASES.get(seed % Kfilnd.RELEASES.size()),
            1 + random.nextInt(2),
            random.nextBoolean() ? "0us" : "8us",
            4 + random.nextInt(9) + "s",
            List.of("write", "write", "read", "tagged-send").get(random.nextInt(4)),
            random.nextBoolean() ? "0.02" : "0.4",
            8 + random.nextInt(22));
    return Scenario.of(Document.parse("chaos-" + seed, text));
  }

  @Test
  @Tag("slow")
  void flagsNoSafeRunAndCatchesNineInTenMisdeliveriesAndLbugs() {
    List<Integer> falselyFlagged = new ArrayList<>();
    List<Integer> missed = new ArrayList<>();
    List<Integer> changedBySkew = new ArrayList<>();
    int safe = 0;
    int bad = 0;
    int reproduced = 0;
    int lostStatuses = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
      LogFixtures.Logged logged = LogFixtures.run(generate(seed));
      Diagnosis diagnosis = LogFixtures.diagnose(logged.mixed());
      if (seed % SKEW_EVERY == 0
          && !LogFixtures.timelessGist(
                  LogFixtures.diagnose(logged.skewed(new SplittableRandom(seed))))
              .equals(LogFixtures.timelessGist(diagnosis))) {
        changedBySkew.add(seed);
      }
      List<ViolationKind> truth = logged.outcome().result().kinds();
      if (truth.isEmpty()) {
        safe++;
        if (!diagnosis.findings().isEmpty()) {
          falselyFlagged.add(seed);
        }
      } else if (truth.contains(ViolationKind.MISDELIVERY) || truth.contains(ViolationKind.LBUG)) {
        bad++;
        if (diagnosis.findings().stream()
            .noneMatch(
                each -> truth.stream().anyMatch(kind -> Names.of(kind).equals(each.kind())))) {
          missed.add(seed);
        } else if (LogFixtures.replayOf(diagnosis).filter(Reproduction::reproduces).isPresent()) {
          reproduced++;
        }
      } else if (truth.contains(ViolationKind.CORRUPTION)) {
        lostStatuses++;
        assertThat(diagnosis.findings())
            .as("seed %d", seed)
            .extracting(LogFinding::kind)
            .containsOnly("lost-status");
      }
    }
    System.out.printf(
        "%d chaos runs: %d safe, flagged %s; %d with a misdelivery or an LBUG, missed %s; %d replays reproduce; %d with a lost status%n",
        RUNS, safe, falselyFlagged, bad, missed, reproduced, lostStatuses);
    assertThat(safe).isGreaterThanOrEqualTo(200);
    assertThat(bad).isGreaterThanOrEqualTo(50);
    assertThat(lostStatuses).isPositive();
    assertThat(changedBySkew).isEmpty();
    assertThat(falselyFlagged).isEmpty();
    assertThat(missed).hasSizeLessThanOrEqualTo(bad / 10);
    assertThat(reproduced).isGreaterThanOrEqualTo((bad - missed.size()) * 8 / 10);
  }
}
