package lnetlab.shrink;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import lnetlab.engine.sim.Sim;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.FailLocFault;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.spec.When;

/**
 * Looks for a way to bring a finding about on real nodes: with {@code fail_loc}, drop and delay
 * rules, and links that are taken down. It keeps a way only if a run with it is still wanted.
 */
record RealNodeRecipe(Predicate<TrialRun> wanted, BooleanSupplier outOfTime) {
  private static final int MOST_PINGS = 64;

  static boolean hasOnlyRealFaults(TrialRun run) {
    return run.file().faults().stream().allMatch(RealNodeFault::isReal);
  }

  /** The run with stand-ins for all its other faults: one for all if that does, or one for each. */
  Optional<TrialRun> withRealFaults(TrialRun run) {
    List<FaultInfo> unreal =
        run.scenario().faults().stream()
            .filter(fault -> !RealNodeFault.isReal(fault.fault()))
            .toList();
    if (unreal.isEmpty()) {
      return Optional.of(run);
    }
    for (FaultInfo fault : unreal.size() == 1 ? List.<FaultInfo>of() : unreal) {
      Optional<TrialRun> oneForAll = replace(run, fault, each -> !RealNodeFault.isReal(each));
      if (oneForAll.isPresent()) {
        return oneForAll;
      }
    }
    FaultInfo first = unreal.get(0);
    return replace(run, first, first.fault()::equals).flatMap(this::withRealFaults);
  }

  private Optional<TrialRun> replace(TrialRun run, FaultInfo model, Predicate<Fault> gone) {
    for (RealNodeFault standIn : RealNodeFault.allFor(model, run)) {
      Optional<TrialRun> changed =
          outOfTime.getAsBoolean()
              ? Optional.empty()
              : attempt(
                  run,
                  run.file()
                      .edit(
                          draft -> {
                            draft.faults.removeIf(gone);
                            standIn.addTo(draft);
                          }));
      if (changed.isPresent()) {
        return changed;
      }
    }
    return Optional.empty();
  }

  /** A run with real faults only, as the commands that make them. Only a link's fault stays one. */
  Optional<TrialRun> withCommands(TrialRun run) {
    return attempt(
        run,
        TimeField.pinned(run)
            .edit(
                draft -> {
                  for (Fault fault : draft.faults) {
                    if (fault instanceof FailLocFault failLoc) {
                      draft.commands.addAll(commandsOf(failLoc));
                    }
                  }
                  draft.faults.removeIf(FailLocFault.class::isInstance);
                }));
  }

  /**
   * A run with commands, after each node has been set up by hand. Its traffic is pings, if they
   * will do.
   */
  TrialRun fromScratch(TrialRun run) {
    Scenario scenario = run.scenario();
    List<NodeSetup> setups = scenario.plans().stream().map(NodeSetup::new).toList();
    long lead = setups.stream().mapToLong(NodeSetup::leadTime).max().orElse(0);
    ScenarioFile setUp =
        TimeField.delayed(run, lead)
            .edit(
                draft ->
                    draft.commands.addAll(
                        0,
                        setups.stream()
                            .flatMap(
                                each ->
                                    each
                                        .commandsFor(scenario.nodes().name(each.plan().node()))
                                        .stream())
                            .toList()));
    return Optional.of(setUp)
        .filter(unused -> scenario.ops().areAtMost(MOST_PINGS))
        .flatMap(file -> attempt(run, file.edit(draft -> pingInstead(run, lead, draft))))
        .or(() -> attempt(run, setUp))
        .orElse(run);
  }

  /** A ping starts no discovery as other traffic does, so a command does that. */
  private static void pingInstead(TrialRun run, long lead, ScenarioFile.Draft draft) {
    NodeTable nodes = run.scenario().nodes();
    Set<List<Integer>> met = new HashSet<>();
    draft.workload.clear();
    run.occurrences()
        .forEach(
            (occurrence, time) -> {
              if (occurrence.event() == OpEvent.STARTED && !occurrence.op().isNone()) {
                OpTable.Source source = run.scenario().ops().sourceOf(occurrence.op());
                int from = source.initiator();
                int to = source.plan().target();
                When at = When.at(time + lead);
                if (nodes.isSite(from) && met.add(List.of(from, to))) {
                  draft.commands.add(
                      new CommandEntry(
                          null,
                          at,
                          List.of(nodes.name(from)),
                          "lnetctl discover " + nodes.nid(to)));
                }
                draft.workload.add(
                    OperationSpec.ping(nodes.name(from), nodes.name(to)).startingAt(at));
              }
            });
  }

  private static List<CommandEntry> commandsOf(FailLocFault fault) {
    String value = fault.failVal() == null ? "" : "fail_val=" + fault.failVal() + " ";
    CommandEntry set =
        new CommandEntry(
            null,
            requireNonNullElse(fault.timing().at(), When.at(0)),
            fault.node(),
            "lctl set_param %sfail_loc=0x%X".formatted(value, Terms.failLoc(fault.failLoc())));
    When until = fault.timing().until();
    return until == null
        ? List.of(set)
        : List.of(set, new CommandEntry(null, until, fault.node(), "lctl set_param fail_loc=0"));
  }

  private Optional<TrialRun> attempt(TrialRun run, ScenarioFile changed) {
    return TrialRun.of(run.scenario(), changed, Sim.stepsForVariantOf(run.facts()))
        .filter(each -> each.abandoned() <= run.abandoned())
        .filter(wanted);
  }
}
