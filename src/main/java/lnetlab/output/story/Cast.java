package lnetlab.output.story;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.engine.run.Blame;
import lnetlab.engine.run.Episode;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.Setbacks;
import lnetlab.engine.run.Troubles;

/**
 * What a story is about: the first violations or, in a safe run, the commonest failures, a site's
 * first troubles, or the longest stall. Violations that name no operation are told with the
 * failures that came before them.
 *
 * @param nodes those that matter even if no operation crosses them
 * @param blamed the faults that the run named for these operations
 * @param aboutNodes whether its violations name no operation, so that any fault may lie behind them
 * @param climax when the last of it had happened
 */
public record Cast(
    Set<OpId> operations,
    Set<Integer> nodes,
    List<Episode> blamed,
    boolean aboutNodes,
    long climax) {
  private static final int VIOLATIONS_TOLD = 3;
  private static final int FAILURES_TOLD = 2;

  static Cast of(Outcome outcome, List<Violation> violations) {
    List<Violation> told = violations.stream().limit(VIOLATIONS_TOLD).toList();
    if (!told.isEmpty()) {
      return ofViolations(outcome, told);
    }
    Troubles troubles = outcome.troubles();
    List<Setbacks.Witness> witnesses =
        outcome.setbacks().firstFailures().stream().limit(FAILURES_TOLD).toList();
    if (witnesses.isEmpty() && troubles.operations().isEmpty()) {
      witnesses = outcome.setbacks().longestStalled().stream().toList();
    }
    if (witnesses.isEmpty()) {
      return new Cast(troubles.operations(), troubles.nodes(), List.of(), false, troubles.toldBy());
    }
    return new Cast(
        operationsOf(witnesses),
        Set.of(),
        causesOf(witnesses),
        false,
        witnesses.stream().mapToLong(Setbacks.Witness::time).max().orElseThrow());
  }

  private static Cast ofViolations(Outcome outcome, List<Violation> told) {
    Set<Integer> nodes = told.stream().map(Violation::node).collect(Collectors.toSet());
    long climax = told.get(told.size() - 1).time();
    Set<OpId> named =
        told.stream()
            .flatMap(violation -> Stream.of(violation.op(), violation.culprit()))
            .filter(op -> !op.isNone())
            .collect(Collectors.toCollection(TreeSet::new));
    if (!named.isEmpty()) {
      return new Cast(named, nodes, List.of(), false, climax);
    }
    List<Setbacks.Witness> failed =
        outcome.setbacks().firstFailures().stream()
            .filter(witness -> witness.time() <= climax)
            .limit(FAILURES_TOLD)
            .toList();
    return new Cast(operationsOf(failed), nodes, causesOf(failed), true, climax);
  }

  private static Set<OpId> operationsOf(List<Setbacks.Witness> witnesses) {
    return witnesses.stream()
        .map(Setbacks.Witness::op)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<Episode> causesOf(List<Setbacks.Witness> witnesses) {
    return witnesses.stream()
        .map(Setbacks.Witness::cause)
        .filter(Objects::nonNull)
        .map(Blame.Cause::episode)
        .toList();
  }

  boolean isEmpty() {
    return operations.isEmpty() && nodes.isEmpty();
  }
}
