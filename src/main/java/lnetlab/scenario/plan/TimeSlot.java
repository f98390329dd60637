package lnetlab.scenario.plan;

import lnetlab.core.time.Span;

/**
 * Numbers a scenario's named times by what they belong to. Adding an operation or a fault to a run
 * that is under way renumbers nothing.
 */
public enum TimeSlot {
  END,
  OP_AT,
  THREAD_AT,
  FAULT_AT,
  FAULT_UNTIL,
  FAULT_STOP,
  FAULT_RELEASE;

  private static final int SLOTS = values().length;

  public int of(int index) {
    return index * SLOTS + ordinal();
  }

  /** There is only one end, so commands take the rest of its numbers. */
  public static int ofCommand(int index) {
    return END.of(index + 1);
  }

  public static int indexOf(int slot) {
    return slot / SLOTS;
  }

  public static Span spanOf(int fault, long every) {
    return new Span(FAULT_AT.of(fault), FAULT_UNTIL.of(fault), every, FAULT_STOP.of(fault));
  }
}
