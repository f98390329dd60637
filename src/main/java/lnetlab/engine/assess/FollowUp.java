package lnetlab.engine.assess;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/**
 * For an outage that fails jobs, finds by further runs how long it could have lasted, and which
 * timeout would have spared them.
 */
final class FollowUp {
  private static final long RESOLUTION = 5 * Time.SECOND;

  /** Clients try to reconnect at intervals, and routes come back only at their next check. */
  private static final long MARGIN_SECONDS = 200;

  private static final String LNET_TIMEOUT = "lnet.lnet_transaction_timeout";

  private final AssessmentPlan plan;
  private final Instants traffic;
  private final Runnable onRun;

  /** By setting, when a client that was switched off is evicted. */
  private final Map<String, Long> evictionsOfDead = new ConcurrentHashMap<>();

  FollowUp(AssessmentPlan plan, Instants traffic, Runnable onRun) {
    this.plan = plan;
    this.traffic = traffic;
    this.onRun = onRun;
  }

  /**
   * @param trials the outage at each instant, the worst first
   */
  Assessment.Outage of(List<Assessor.Trial> trials) {
    Assessment.Outage worst = trials.get(0).outage();
    return worst.impact() != Impact.FAILED
        ? worst
        : worst.with(
            worst.evictions() == 0 ? null : Time.seconds(longestWithoutEviction(trials)),
            cure(trials.get(0)),
            null);
  }

  /**
   * It must hold at every instant that evicted. The one that did so soonest is likely to decide.
   */
  private long longestWithoutEviction(List<Assessor.Trial> trials) {
    ToLongFunction<Assessor.Trial> delay =
        trial -> trial.firstEviction() - Time.ofSeconds(trial.outage().at());
    List<Assessor.Trial> evicting =
        trials.stream()
            .filter(trial -> trial.outage().evictions() > 0)
            .sorted(Comparator.comparingLong(delay))
            .toList();
    // Whatever lasts until the first eviction has it too.
    long steps =
        (Math.min(
                    Time.ofSeconds(evicting.get(0).outage().seconds()),
                    delay.applyAsLong(evicting.get(0)))
                - 1)
            / RESOLUTION;
    for (int next = 0, passed = 0;
        passed < evicting.size() && steps > 0;
        next = (next + 1) % evicting.size()) {
      Assessment.Outage outage = evicting.get(next).outage();
      if (evicts(outage, steps)) {
        steps = bisect(outage, steps);
        passed = 0;
      }
      passed++;
    }
    return Math.max(0, steps) * RESOLUTION;
  }

  private long bisect(Assessment.Outage outage, long evicting) {
    long low = 0;
    for (long high = evicting; high - low > 1; ) {
      long middle = (low + high) / 2;
      if (evicts(outage, middle)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }

  private boolean evicts(Assessment.Outage outage, long steps) {
    return untilEviction(
            plan.with(
                outage.kind(), outage.target(), Time.ofSeconds(outage.at()), steps * RESOLUTION))
        != Time.NEVER;
  }

  private long untilEviction(Scenario scenario) {
    OutageWatch watch = new OutageWatch(scenario, 0, 0);
    Sim.runUnless(watch::hasEvicted, scenario, List.of(watch));
    onRun.run();
    return watch.firstEviction();
  }

  private Assessment.@Nullable Cure cure(Assessor.Trial trial) {
    long enough = (trial.outage().seconds().longValue() + MARGIN_SECONDS + 99) / 100 * 100;
    List<String> settings =
        switch (trial.cause()) {
          case "ping", "lock-callback" ->
              List.of(
                  "files.ldlm_enqueue_min=" + enough + "s",
                  "files.timeout=" + (enough - 100) + "s",
                  "files.timeout=" + 2 * enough + "s");
          case "recovery" ->
              List.of("files.recovery_time_soft=" + enough + "s", "files.timeout=" + enough + "s");
          default ->
              plan.site().hasSites()
                  ? List.of(LNET_TIMEOUT + "=" + Math.min(3 * enough, 86_400))
                  : List.of();
        };
    for (String setting : settings) {
      Scenario changed = plan.scenarioOf(trial.outage()).with(Overrides.assigning(setting));
      OutageWatch watch = new OutageWatch(changed, 0, 0);
      Optional<Result> proof =
          Sim.runUnless(watch::hasEvicted, changed, List.of(watch)).map(Outcome::result);
      onRun.run();
      if (proof.isPresent() && proof.get().impact() != Impact.FAILED) {
        return new Assessment.Cure(
            setting, requireNonNull(proof.get().latency()).max(), costOf(setting), null);
      }
    }
    return null;
  }

  private String costOf(String setting) {
    if (setting.startsWith(LNET_TIMEOUT)) {
      return "A message that will never be answered takes up to that long to fail, and all that waits for it hangs as long.";
    } else if (setting.startsWith("files.recovery_time_soft")) {
      return "A restarted server waits that long for a client that has died, and serves nobody meanwhile.";
    }
    NodeTable nodes = plan.site().nodes();
    int client =
        plan.site().ops().sources().stream()
            .filter(source -> source.plan().file() != null)
            .findFirst()
            .orElseThrow()
            .initiator();
    long at = traffic.on(nodes.interfacesOf(client).toList(), plan.longest()).get(0);
    Scenario dead = plan.with(Assessment.Kind.NODE, nodes.name(client), at, 0);
    long before = evictionsOfDead.computeIfAbsent("", unused -> untilEviction(dead));
    long after =
        evictionsOfDead.computeIfAbsent(
            setting, unused -> untilEviction(dead.with(Overrides.assigning(setting))));
    return "A client that has really died keeps its locks for longer, and jobs that need its files wait"
        + (before == Time.NEVER
            ? ""
            : ": with %s switched off, its eviction came after %s, in place of %d s"
                .formatted(
                    nodes.name(client),
                    after == Time.NEVER
                        ? "more than the whole run"
                        : (after - at) / Time.SECOND + " s",
                    (before - at) / Time.SECOND))
        + (setting.startsWith("files.timeout")
            ? ". Pings, reconnects and a server's recovery all slow down with it."
            : ".");
  }
}
