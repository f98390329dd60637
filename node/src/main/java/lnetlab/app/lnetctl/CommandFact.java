package lnetlab.app.lnetctl;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** The life of a command, by its number in the scenario. */
public sealed interface CommandFact extends Fact {
  int command();

  /**
   * A line of {@code lnetctl} or {@code lctl} began. {@code command} is its index in the result.
   */
  @Id("command-started")
  record CommandStarted(int command, String line) implements CommandFact {}

  /** A command ended. {@code answer} has its {@code exit} and {@code text}. */
  @Id("command-ended")
  record CommandEnded(int command, Answer answer) implements CommandFact {}
}
