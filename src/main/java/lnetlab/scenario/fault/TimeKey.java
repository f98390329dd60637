package lnetlab.scenario.fault;

import lnetlab.scenario.plan.TimeSlot;

/** A key of a fault that holds a time or a trigger. */
public record TimeKey(String name, TimeSlot slot) {
  public static final TimeKey AT = new TimeKey("at", TimeSlot.FAULT_AT);
  public static final TimeKey UNTIL = new TimeKey("until", TimeSlot.FAULT_UNTIL);
  public static final TimeKey STOP = new TimeKey("stop", TimeSlot.FAULT_STOP);

  /** Whether it ends the fault, or lets go of what that holds. */
  boolean releases() {
    return slot == TimeSlot.FAULT_UNTIL || slot == TimeSlot.FAULT_RELEASE;
  }
}
