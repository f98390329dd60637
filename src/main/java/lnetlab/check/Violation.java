package lnetlab.check;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.result.ViolationKind;

/**
 * Something that must not happen, and did. {@code op} suffered it and {@code culprit} caused it.
 */
public record Violation(
    ViolationKind kind, long time, int node, OpId op, OpId culprit, String message) {
  /** The first of a run's violations, or the corruption that a first misdelivery leads to. */
  public static Violation mainOf(List<Violation> violations) {
    Violation first = violations.get(0);
    return first.kind != ViolationKind.MISDELIVERY
        ? first
        : violations.stream()
            .filter(violation -> violation.kind == ViolationKind.CORRUPTION)
            .findFirst()
            .orElse(first);
  }
}
