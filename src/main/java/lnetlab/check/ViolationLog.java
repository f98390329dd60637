package lnetlab.check;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.memory.MemoryPlan;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;

/** Collects what the checks find, and gives them the names that their messages need. */
final class ViolationLog implements State {
  private static final int MOST_KEPT = 1_000;

  Scenario scenario;
  final List<Violation> violations = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  long count;
  long time;
  int node;

  ViolationLog(Scenario scenario) {
    this.scenario = scenario;
  }

  void violation(ViolationKind kind, OpId op, OpId culprit, String message) {
    count++;
    if (violations.size() < MOST_KEPT
        || violations.stream().noneMatch(kept -> kept.kind() == kind)) {
      violations.add(new Violation(kind, time, node, op, culprit, message));
    }
  }

  void warning(String message) {
    if (warnings.size() < MOST_KEPT && !warnings.contains(message)) {
      warnings.add(message);
    }
  }

  String name(OpId op) {
    return scenario.ops().name(op);
  }

  String nodeName() {
    return scenario.nodes().name(node);
  }

  MemoryPlan memory() {
    return scenario.memoryOf(node);
  }
}
