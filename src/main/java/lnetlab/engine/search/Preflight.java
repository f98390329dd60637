package lnetlab.engine.search;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.host.Software;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.release.Build;
import lnetlab.result.Result;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.plan.OpTable;

/** Looks at a scenario before it is searched, so that "nothing found" will mean something. */
public final class Preflight {
  private Preflight() {}

  /** Gives what to warn of, or throws {@link BadInput} if the search could show nothing. */
  public static List<String> check(Scenario given) {
    WorkloadStart.checkBefore(given);
    SearchSpace space = SearchSpace.of(given);
    Scenario scenario = space.scenario();
    Overrides change = space.chaos().against();
    if (change != null && buildsOf(scenario).equals(buildsOf(scenario.with(change)))) {
      throw new BadInput(
          "--against: the baseline is the scenario's own driver, %s, so nothing could differ. A release keeps the fixes of --with and --without; to compare with and without a fix, write --against=-FIX or --against=+FIX"
              .formatted(scenario.builds().get(0)));
    }
    Outcome own = Sim.run(scenario);
    WorkloadStart.checkAfter(scenario, own.result());
    if (!space.hasThreads()
        && !(change != null && space.chaos().maxFaults() == 0)
        && !offersAFault(space)) {
      throw new BadInput(
          "%s: chaos: no fault can strike, since %s; so there is nothing to search"
              .formatted(
                  given.origin().top().get("chaos").line(),
                  space.chaos().maxFaults() == 0
                      ? "max_faults is 0"
                      : "its kinds (%s) find nothing to act on, on its nodes and within its times"
                          .formatted(Names.list(space.chaos().kinds()))));
    }
    return warnings(own);
  }

  /** The warnings alone, for a search that is over. */
  public static List<String> warnings(Scenario given) {
    return warnings(Sim.run(SearchSpace.of(given).scenario()));
  }

  private static List<String> warnings(Outcome own) {
    Scenario scenario = own.scenario();
    Optional<Outcome> healthy =
        scenario.faults().isEmpty()
            ? Optional.of(own)
            : Sim.runWithin(
                Sim.stepsForVariantOf(own.facts()),
                scenario.edit(draft -> draft.faults.clear()),
                List.of());
    return healthy.flatMap(Preflight::failuresOf).stream().toList();
  }

  private static List<Build> buildsOf(Scenario scenario) {
    return scenario.software().map(Software::build).toList();
  }

  private static boolean offersAFault(SearchSpace space) {
    AtomicBoolean asked = new AtomicBoolean();
    Decider declining =
        (topic, subject, options, now) -> {
          asked.set(true);
          return 0;
        };
    Walk walk = new Walk(space, declining, (time, node, fact, type) -> {}, false);
    boolean going = true;
    while (going && !asked.get()) {
      going = walk.move();
    }
    return asked.get();
  }

  /** An operation that is given no buffer to match is meant to fail. */
  private static Optional<String> failuresOf(Outcome healthy) {
    Result.Totals totals = healthy.result().totals();
    long meant =
        healthy.scenario().ops().sources().stream()
            .map(OpTable.Source::plan)
            .filter(
                plan ->
                    !plan.addressing().match()
                        && (plan.kind() == OpKind.GET || plan.addressing().ack()))
            .mapToLong(StreamPlan::count)
            .sum();
    if (totals.lost() <= meant) {
      return Optional.empty();
    }
    return Optional.of(
        "%s even with no fault, so the search says little; 'lnetlab run' tells why"
            .formatted(
                totals.succeeded() == 0
                    ? "every operation fails"
                    : Names.number(totals.lost())
                        + " of "
                        + Names.count(totals.operations(), "operation")
                        + " fail"));
  }
}
