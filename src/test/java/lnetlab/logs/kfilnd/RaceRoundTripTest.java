package lnetlab.logs.kfilnd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import lnetlab.core.state.Dice;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.release.Release;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.testing.Lab;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Close races, in which the release that is first safe depends on microseconds. */
class RaceRoundTripTest {
  private static final int RACES = Integer.getInteger("race.runs", 20);
  private static final List<Release> FLAWED =
      List.of(Release.V2_15_57, Release.V2_15_60, Release.V2_15_61);

  /** A first transfer is given up, and what is left of it arrives around the start of the next. */
  private static String race(long seed) {
    Dice dice = new Dice(seed);
    boolean put = dice.chance(0.25);
    String request = put ? "put-request" : "get-request";
    boolean matched = dice.chance(0.8);
    String response = matched ? put ? "read" : "write" : "tagged-send";
    boolean lostAck = dice.chance(0.5);
    long next = (lostAck ? 31 : 138) * 1_000_000L;
    long late =
        next
            + dice.pick(
                List.of(dice.between(-12, 60), dice.between(0, 1_500), dice.between(0, 3_000_000)));
    List<String> faults = new ArrayList<>();
    if (lostAck) {
      faults.add(
          "{kind: drop, op: a, packet: %s, stage: ack, errno: %s, fail_at: 28s}"
              .formatted(request, dice.pick(List.of("EIO", "ETIMEDOUT", "EHOSTUNREACH"))));
    }
    faults.add(
        switch (dice.below(4)) {
          case 0 -> "{kind: delay, op: a, packet: %s, arrive_at: %dus}".formatted(response, late);
          case 1 ->
              "{kind: fail-loc, node: client, fail_loc: FAIL_%s_EAGAIN, at: 9s, until: %dus}"
                  .formatted(response.replace('-', '_').toUpperCase(Locale.ROOT), late);
          default ->
              "{kind: delay, op: a, packet: %s, stage: receive, arrive_at: %dus}"
                  .formatted(request, late);
        });
    for (String op : List.of("b", "c")) {
      if (dice.chance(0.5)) {
        faults.add(
            "{kind: delay, op: %s, packet: %s, stage: %s, by: %dus}"
                .formatted(
                    op,
                    dice.pick(List.of("get-request", "write", "write", "hello-request")),
                    dice.pick(List.of("wire", "wire", "ack")),
                    dice.pick(List.of(dice.between(1, 1_500), dice.between(1, 5_000_000)))));
      }
    }
    return """
        driver: %s
        workload:
          - {id: hello, at: 200ms, op: put, from: server, to: client, size: 256B}
          - {id: a, at: 10s, op: %s, from: server, to: client, size: 1MiB, match: %s}
          - {id: b, at: %dus, op: %s, from: server, to: client, size: 1MiB}
          - {id: c, at: %dus, op: get, from: server, to: client, size: 1MiB}
        faults: %s
        """
        .formatted(
            dice.pick(FLAWED),
            put ? "put" : "get",
            matched,
            next,
            dice.chance(0.25) ? "put" : "get",
            dice.pick(
                List.of(
                    next + dice.between(0, 1_500), late - dice.between(0, 60), next + 20_000_000)),
            faults);
  }

  private static @Nullable Release firstSafe(Scenario scenario) {
    Release first = null;
    for (Release release : scenario.releases()) {
      boolean safe = Sim.run(scenario.with(Overrides.release(release))).result().isSafe();
      first = !safe ? null : first == null ? release : first;
    }
    return first;
  }

  @Test
  void theReplayNamesTheReleaseThatTheRunItselfNeeds() {
    Map<String, List<Long>> outcomes = new TreeMap<>();
    int races = 0;
    for (long seed = 0; races < RACES; seed++) {
      Scenario scenario = Lab.of(race(seed)).scenario();
      LogFixtures.Logged logged = LogFixtures.run(scenario);
      if (logged.outcome().result().kinds().contains(ViolationKind.MISDELIVERY)) {
        races++;
        Diagnosis diagnosis = LogFixtures.diagnose(logged.mixed());
        String outcome = judge(diagnosis, firstSafe(scenario));
        outcomes.computeIfAbsent(outcome, unused -> new ArrayList<>()).add(seed);
        if (!LogFixtures.timelessGist(
                LogFixtures.diagnose(logged.skewed(new SplittableRandom(seed))))
            .equals(LogFixtures.timelessGist(diagnosis))) {
          outcomes.computeIfAbsent("changed by skew", unused -> new ArrayList<>()).add(seed);
        }
      }
    }
    outcomes.forEach(
        (outcome, seeds) ->
            System.out.println(
                outcome
                    + ": "
                    + seeds.size()
                    + ", such as "
                    + seeds.subList(0, Math.min(12, seeds.size()))));
    assertThat(outcomes.getOrDefault("right", List.of()).size())
        .isGreaterThanOrEqualTo(RACES * 95 / 100);
    assertThat(outcomes).doesNotContainKey("changed by skew");
  }

  private static String judge(Diagnosis diagnosis, @Nullable Release truth) {
    Reproduction replay = LogFixtures.replayOf(diagnosis).orElse(null);
    if (replay == null || !replay.reproduces()) {
      return replay == null ? "no finding" : "not reproduced";
    }
    Release named = replay.firstSafe();
    if (Objects.equals(named, truth)) {
      return "right";
    }
    return named != null && (truth == null || truth.compareTo(named) >= 0)
        ? "too early"
        : "too late";
  }
}
