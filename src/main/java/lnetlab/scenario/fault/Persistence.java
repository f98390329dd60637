package lnetlab.scenario.fault;

/** Whether a fault that never ends goes on standing in the way of traffic. */
public enum Persistence {
  /** It acts once, or holds nothing up for long. */
  PASSING,
  /** It strikes some of what passes, so only recent strikes show that it still does. */
  INTERMITTENT,
  /** It strikes all that passes. */
  STEADY
}
