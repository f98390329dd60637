package lnetlab.scenario.fault;

/** What the scheduler does when a fault begins and ends. */
public enum Edges {
  /** Nothing, since the fault is looked up as things pass. */
  NONE,
  /** It tells the fault's nodes, and tells a node again when that boots. */
  TOLD,
  /**
   * The same, but a node that boots hears only of the one that began last, which replaced all
   * others.
   */
  TOLD_LATEST,
  /** It switches the fault's nodes off and on. */
  POWER,
  /** It takes the fault's nodes through the steps of its {@link Rollout}. */
  REBOOT;

  public boolean switchesPower() {
    return this == POWER || this == REBOOT;
  }
}
