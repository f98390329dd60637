package lnetlab.host;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** What the conductor did. */
public sealed interface RunFact extends Fact {
  /** A fault that has a beginning and an end began, or ended. */
  @Id("fault-changed")
  record FaultChanged(int fault, boolean active) implements RunFact {}

  /** The node started afresh. Its first boot is number 0. */
  @Id("booted")
  record Booted(int boot, String release) implements RunFact {}

  /** The node lost everything. */
  @Id("powered-off")
  record PoweredOff() implements RunFact {}

  /** Nothing was left to do but wait for a trigger, so the fault let go. */
  @Id("trigger-abandoned")
  record TriggerAbandoned(int fault) implements RunFact {}

  /** The run was stopped, since it would go on for ever. The loop is in words. */
  @Id("looping")
  record Looping(String loop) implements RunFact {}
}
