package lnetlab.explain.story;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Blame;
import lnetlab.explain.Deadlocks;
import lnetlab.explain.Episode;
import lnetlab.explain.FailuresAndStalls;
import lnetlab.explain.FirstDegradations;
import lnetlab.result.Result;
import lnetlab.scenario.plan.NodeTable;

/**
 * What a story is about: the first violations or, in a safe run, what befell the worst-hit node, or
 * else a site's first troubles. Violations that name no operation are told with what befell that
 * node before them.
 *
 * @param nodes those that matter even if no operation crosses them
 * @param blamed the faults that the run named for these operations
 * @param deadlocks those that stood in their way
 * @param aboutNodes whether its violations name no operation, so that any fault may lie behind them
 * @param climax when the last of it had happened
 */
public record StorySubject(
    Set<OpId> operations,
    Set<Integer> nodes,
    List<Episode> blamed,
    List<Deadlocks.Deadlock> deadlocks,
    boolean aboutNodes,
    long climax) {
  private static final int VIOLATIONS_TOLD = 3;

  static StorySubject of(Outcome outcome, List<Violation> violations) {
    List<Violation> told = violations.stream().limit(VIOLATIONS_TOLD).toList();
    if (!told.isEmpty()) {
      return ofViolations(outcome, told);
    }
    FirstDegradations troubles = outcome.troubles();
    List<FailuresAndStalls.Witness> witnesses = ofWorstHit(outcome);
    Optional<Result.Eviction> eviction = outcome.result().evictions().stream().findFirst();
    if (witnesses.isEmpty() && eviction.isPresent()) {
      // It has cost no operation anything, so any fault on its two nodes may lie behind it.
      NodeTable nodes = outcome.scenario().nodes();
      Set<Integer> both =
          Stream.of(eviction.get().client(), eviction.get().server())
              .map(name -> nodes.named(name).members(nodes.size())[0])
              .collect(Collectors.toSet());
      return new StorySubject(
          Set.of(), both, List.of(), List.of(), true, Time.ofSeconds(eviction.get().at()));
    } else if (witnesses.isEmpty()) {
      return new StorySubject(
          troubles.operations(), troubles.nodes(), List.of(), List.of(), false, troubles.toldBy());
    }
    return new StorySubject(
        operationsOf(witnesses),
        Set.of(),
        causesOf(witnesses),
        deadlocksOf(witnesses, outcome),
        false,
        witnesses.stream().mapToLong(FailuresAndStalls.Witness::time).max().orElseThrow());
  }

  private static StorySubject ofViolations(Outcome outcome, List<Violation> told) {
    Set<Integer> nodes = told.stream().map(Violation::node).collect(Collectors.toSet());
    long climax = told.get(told.size() - 1).time();
    Set<OpId> named =
        told.stream()
            .flatMap(violation -> Stream.of(violation.op(), violation.culprit()))
            .filter(op -> !op.isNone())
            .collect(Collectors.toCollection(TreeSet::new));
    if (!named.isEmpty()) {
      return new StorySubject(named, nodes, List.of(), List.of(), false, climax);
    }
    List<FailuresAndStalls.Witness> failed =
        ofWorstHit(outcome).stream().filter(witness -> witness.time() <= climax).toList();
    return new StorySubject(
        operationsOf(failed), nodes, causesOf(failed), deadlocksOf(failed, outcome), true, climax);
  }

  /** Its first loss and its longest wait, or just the first if those are much alike. */
  private static List<FailuresAndStalls.Witness> ofWorstHit(Outcome outcome) {
    return outcome
        .setbacks()
        .worstHit()
        .map(
            worst -> {
              FailuresAndStalls.Witness first =
                  requireNonNullElse(worst.firstLost(), worst.slowest());
              return worst.slowest().waited() > 2 * first.waited() + Time.SECOND
                  ? List.of(first, worst.slowest())
                  : List.of(first);
            })
        .orElse(List.of());
  }

  private static List<Deadlocks.Deadlock> deadlocksOf(
      List<FailuresAndStalls.Witness> witnesses, Outcome outcome) {
    return witnesses.stream()
        .flatMap(
            each ->
                outcome
                    .setbacks()
                    .deadlocks()
                    .behind(each.op(), each.started(), each.time())
                    .stream())
        .distinct()
        .toList();
  }

  private static Set<OpId> operationsOf(List<FailuresAndStalls.Witness> witnesses) {
    return witnesses.stream()
        .map(FailuresAndStalls.Witness::op)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<Episode> causesOf(List<FailuresAndStalls.Witness> witnesses) {
    return witnesses.stream()
        .map(FailuresAndStalls.Witness::cause)
        .filter(Objects::nonNull)
        .map(Blame.Cause::episode)
        .toList();
  }

  boolean isEmpty() {
    return operations.isEmpty() && nodes.isEmpty();
  }
}
