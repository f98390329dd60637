package lnetlab.scenario.fault;

import java.util.Arrays;
import java.util.List;

/**
 * The timetable of a reboot. Its steps are numbered from 0, with one for each {@link Step} of each
 * batch.
 *
 * @param grace the part of {@code takes} in which a node is shutting down, and still has power
 */
public record Rollout(int[] nodes, int batch, long drain, long grace, long takes, long gap) {
  /** What is done to a batch, in this order. */
  public enum Step {
    PREPARE,
    SHUT_DOWN,
    POWER_OFF,
    BOOT
  }

  private static final List<Step> STEPS = List.of(Step.values());

  public int steps() {
    return STEPS.size() * ((nodes.length + batch - 1) / batch);
  }

  public Step kindOf(int step) {
    return STEPS.get(step % STEPS.size());
  }

  public int[] nodesOf(int step) {
    int first = step / STEPS.size() * batch;
    return Arrays.copyOfRange(nodes, first, Math.min(nodes.length, first + batch));
  }

  /** From the start of the fault. */
  public long timeOf(int step) {
    long within =
        switch (kindOf(step)) {
          case PREPARE -> 0;
          case SHUT_DOWN -> drain;
          case POWER_OFF -> drain + grace;
          case BOOT -> drain + takes;
        };
    return within + step / STEPS.size() * (drain + takes + gap);
  }

  /** Until the last node boots. */
  public long length() {
    return timeOf(steps() - 1);
  }
}
