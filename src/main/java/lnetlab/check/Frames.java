package lnetlab.check;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.PageValues;
import lnetlab.scenario.plan.OpTable;

/** Words for frames, and for who sees which. */
public final class Frames {
  private Frames() {}

  public static String name(int frame) {
    return frame < 0 ? "none" : "F" + frame;
  }

  /** Such as {@code parent F2, child F0}. */
  static String byProcess(int[] frames, MemoryPlan plan) {
    return IntStream.range(0, frames.length)
        .mapToObj(process -> plan.processes().get(process) + " " + name(frames[process]))
        .collect(Collectors.joining(", "));
  }

  /** What a cell holds: a number that a thread wrote, or an operation's data. */
  public static String value(int value, OpTable ops) {
    return value >= 0
        ? Integer.toString(value)
        : "the data of " + ops.name(PageValues.ownerOf(value));
  }

  public static String why(MemoryFact.Refusal refusal) {
    return switch (refusal) {
      case UNMAPPED -> "unmapped";
      case READ_ONLY -> "read-only";
      case DEREGISTERED -> "no longer registered";
    };
  }
}
