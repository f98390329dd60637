package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.net.Stage;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Evidence;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.fault.Scope;
import lnetlab.scenario.fault.Searching;
import lnetlab.scenario.plan.OpTable;
import org.jspecify.annotations.Nullable;

/**
 * What a search may do to a scenario.
 *
 * @param scenario the scenario without its chaos
 * @param outages by kind, the faults that could begin between any two steps
 * @param onPackets by stage, the ways to strike a packet
 * @param onThreads the ways to stall a thread
 * @param onReceives by kind, what can strike an operation's posted receive
 * @param longestHold how long a fault may last, at a site, where something always happens
 * @param quietFrom from then on, a fault may begin only while an operation is unfinished
 * @param baseline what each schedule is compared with, in a search for regressions
 * @param horizon the time after which nothing depends on the absolute time
 */
public record SearchSpace(
    Scenario scenario,
    Chaos chaos,
    Map<FaultKind, List<Injection.Outage>> outages,
    Map<Stage, List<Searching.PacketChoice>> onPackets,
    List<Searching.ThreadSpelling> onThreads,
    Map<FaultKind, Function<String, Fault>> onReceives,
    long longestHold,
    long quietFrom,
    @Nullable Baseline baseline,
    long horizon,
    long operations,
    StepBound mostSteps) {
  public static SearchSpace of(Scenario given) {
    Scenario scenario =
        given.edit(
            draft -> {
              draft.chaos = null;
              draft.expect = null;
            });
    Chaos chaos = Chaos.of(given);
    Scope scope = new Scope(scenario.tables(), chaos.nodes());
    Map<FaultKind, List<Injection.Outage>> outages = new EnumMap<>(FaultKind.class);
    List<Searching.PacketChoice> choices = new ArrayList<>();
    List<Searching.ThreadSpelling> onThreads = new ArrayList<>();
    Map<FaultKind, Function<String, Fault>> onReceives = new EnumMap<>(FaultKind.class);
    int ids = 0;
    for (FaultKind kind : chaos.kinds().stream().sorted().toList()) {
      Searching searching = kind.rules().search(scope);
      if (searching instanceof Searching.BetweenSteps steps) {
        List<Injection.Outage> ofKind = new ArrayList<>();
        for (Fault fault : steps.faults()) {
          ofKind.add(
              new Injection.Outage(
                  fault,
                  steps.lasts(),
                  steps.lasts() && !fault.tookEffect(Evidence.ONLY_BEGUN),
                  ++ids));
        }
        outages.put(kind, ofKind);
      } else if (searching instanceof Searching.OnPackets packets) {
        // A random search favours the last option, which so is that of the first and mildest kind.
        choices.addAll(0, packets.choices());
      } else if (searching instanceof Searching.OnThreads threads) {
        onThreads.add(threads.spelling());
      } else {
        onReceives.put(kind, ((Searching.OnReceives) searching).fault());
      }
    }
    Map<Stage, List<Searching.PacketChoice>> onPackets = new EnumMap<>(Stage.class);
    for (Stage stage : Stage.values()) {
      onPackets.put(
          stage, choices.stream().filter(choice -> choice.stages().contains(stage)).toList());
    }
    long quietFrom =
        scenario.settles() && chaos.until() == Time.NEVER
            ? Math.max(lastPlanned(scenario), chaos.at()) + chaos.maxDelay()
            : Time.NEVER;
    StepBound mostSteps = new StepBound(scenario);
    return new SearchSpace(
        scenario,
        chaos,
        outages,
        onPackets,
        onThreads,
        onReceives,
        scenario.settles() ? chaos.maxDelay() : Time.NEVER,
        quietFrom,
        chaos.against() == null ? null : new Baseline(scenario, chaos.against(), mostSteps),
        horizonOf(scenario, chaos, quietFrom),
        scenario.ops().total(),
        mostSteps);
  }

  /** The last time that the scenario fixes, or at which a repeated operation starts. */
  private static long lastPlanned(Scenario scenario) {
    NamedTimes times = scenario.namedTimes();
    return scenario.ops().sources().stream()
        .map(OpTable.Source::plan)
        .filter(plan -> times.isKnown(plan.at()))
        .mapToLong(plan -> times.timeOf(plan.at()) + plan.span())
        .reduce(times.latest(), Math::max);
  }

  private static long horizonOf(Scenario scenario, Chaos chaos, long quietFrom) {
    if (scenario.faults().stream().anyMatch(fault -> fault.span().every() > 0)) {
      return Time.NEVER;
    }
    return LongStream.of(scenario.namedTimes().latest(), chaos.at(), chaos.until(), quietFrom)
        .filter(time -> time != Time.NEVER)
        .max()
        .orElse(0);
  }

  boolean hasThreads() {
    return scenario.plans().stream().anyMatch(plan -> plan.memory() != null);
  }
}
