package lnetlab.engine.live;

import java.math.BigDecimal;
import lnetlab.result.Result;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.spec.OperationSpec;
import org.jspecify.annotations.Nullable;

/** What a user can ask of a live cluster. */
public sealed interface Order {
  /** Adds an entry to the workload. */
  record Start(OperationSpec entry) implements Order {}

  /** Adds a fault. */
  record Inject(Fault fault) implements Order {}

  /** Ends a fault for good. */
  record Clear(int fault) implements Order {}

  /** Switches a node, or a group. */
  record Power(String node, boolean on) implements Order {}

  /** Runs a command of lnetctl or lctl on a node, and waits until it is {@link Executed}. */
  record Exec(String node, String line) implements Order {}

  /** A command that has ended, and what it printed. */
  record Executed(Result.CommandRun command, String text, boolean onStandardError) {}

  /** Asks for a {@link NodeReport}. Every order but these two gets a {@link Done}. */
  record Show(String node) implements Order {}

  /** Changes the speed, and forgets any lag. */
  record Speed(double speed) implements Order {}

  /** Ends the run. */
  record Down() implements Order {}

  /** The answer to an order, with the number of the fault or the id of the operation it added. */
  record Done(BigDecimal at, String message, @Nullable Integer fault, @Nullable String op) {}
}
