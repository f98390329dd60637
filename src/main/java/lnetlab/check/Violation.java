package lnetlab.check;

import lnetlab.core.address.OpId;
import lnetlab.result.ViolationKind;

/**
 * Something that must not happen, and did. {@code op} suffered it and {@code culprit} caused it.
 */
public record Violation(
    ViolationKind kind, long time, int node, OpId op, OpId culprit, String message) {}
