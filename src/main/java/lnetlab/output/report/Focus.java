package lnetlab.output.report;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lnetlab.app.workload.OpFact;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Names;

/**
 * The operations that a run's charts show: all of a small run, what surrounds the violations of a
 * large one or a safe site's troubles, or else its beginning.
 */
final class Focus {
  private static final int MOST_OPERATIONS = 12;
  private static final int MOST_VIOLATIONS = 12;

  /** How long after the last violation the late packets of its cast are still followed. */
  private static final long AFTERMATH = 10 * Time.MINUTE;

  private static final long FACTS_OF_AFTERMATH = 100_000;

  private final Outcome outcome;
  private final boolean whole;
  private final List<Violation> violations;
  private final Set<OpId> chosen = new HashSet<>();
  private final long lastViolation;
  private final boolean troubled;
  private long factsSince;

  Focus(Outcome outcome) {
    this.outcome = outcome;
    whole = outcome.result().totals().operations() <= MOST_OPERATIONS;
    violations = outcome.violations().stream().limit(MOST_VIOLATIONS).toList();
    troubled = violations.isEmpty() && !outcome.troubles().operations().isEmpty();
    lastViolation =
        violations.stream()
            .mapToLong(Violation::time)
            .max()
            .orElse(troubled ? outcome.troubles().toldBy() : 0);
    violations.forEach(
        violation -> List.of(violation.op(), violation.culprit()).forEach(this::choose));
    if (troubled) {
      outcome.troubles().operations().forEach(this::choose);
    }
  }

  private void choose(OpId op) {
    for (int step = -1; step <= 1 && !op.isNone(); step++) {
      chosen.add(new OpId(op.stream(), op.ordinal() + step));
    }
  }

  List<Violation> violations() {
    return violations;
  }

  void see(long time, Fact fact) {
    factsSince += time >= lastViolation ? 1 : 0;
    if (violations.isEmpty()
        && !troubled
        && chosen.size() < MOST_OPERATIONS
        && fact instanceof OpFact.OpStarted started) {
      chosen.add(started.op());
    }
  }

  boolean shows(OpId op) {
    // A site's own pings and pushes never stop, and would bury the operations.
    return whole ? !(op.isNone() && outcome.scenario().nodes().hasSites()) : chosen.contains(op);
  }

  /** Whether the replay has gone far enough, so that a long run is not played twice. */
  boolean isOver(long time) {
    return factsSince > FACTS_OF_AFTERMATH
        || (!whole && (troubled || !violations.isEmpty()) && time > lastViolation + AFTERMATH);
  }

  String describe() {
    if (whole) {
      return factsSince > FACTS_OF_AFTERMATH
          ? "The charts end before the run does, which has "
              + Names.count(outcome.facts(), "event")
              + "."
          : "";
    }
    return "Of "
        + Names.count(outcome.result().totals().operations(), "operation")
        + " and "
        + Names.count(outcome.facts(), "event")
        + ", the charts show "
        + (troubled
            ? "the first operations that failed or were resent, each with the one before and after it."
            : violations.isEmpty()
                ? "the first " + Names.count(chosen.size(), "operation") + "."
                : "the operations of the first "
                    + Names.count(violations.size(), "violation")
                    + ", each with the one before and after it.");
  }
}
