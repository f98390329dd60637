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
 * first troubles, or the longest stall.
 *
 * @param nodes those that matter even if no operation crosses them
 * @param blamed the faults that the run named for these operations
 * @param climax when the last of it had happened
 */
public record Cast(Set<OpId> operations, Set<Integer> nodes, List<Episode> blamed, long climax) {
  private static final int VIOLATIONS_TOLD = 3;
  private static final int FAILURES_TOLD = 2;

  static Cast of(Outcome outcome, List<Violation> violations) {
    List<Violation> told = violations.stream().limit(VIOLATIONS_TOLD).toList();
    if (!told.isEmpty()) {
      return new Cast(
          told.stream()
              .flatMap(violation -> Stream.of(violation.op(), violation.culprit()))
              .filter(op -> !op.isNone())
              .collect(Collectors.toCollection(TreeSet::new)),
          told.stream().map(Violation::node).collect(Collectors.toSet()),
          List.of(),
          told.get(told.size() - 1).time());
    }
    Troubles troubles = outcome.troubles();
    List<Setbacks.Witness> witnesses =
        outcome.setbacks().firstFailures().stream().limit(FAILURES_TOLD).toList();
    if (witnesses.isEmpty() && troubles.operations().isEmpty()) {
      witnesses = outcome.setbacks().longestStalled().stream().toList();
    }
    if (witnesses.isEmpty()) {
      return new Cast(troubles.operations(), troubles.nodes(), List.of(), troubles.toldBy());
    }
    return new Cast(
        witnesses.stream().map(Setbacks.Witness::op).collect(Collectors.toCollection(TreeSet::new)),
        Set.of(),
        witnesses.stream()
            .map(Setbacks.Witness::cause)
            .filter(Objects::nonNull)
            .map(Blame.Cause::episode)
            .toList(),
        witnesses.stream().mapToLong(Setbacks.Witness::time).max().orElseThrow());
  }

  boolean isEmpty() {
    return operations.isEmpty() && nodes.isEmpty();
  }
}
