package lnetlab.app.lnetctl;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** The life of a command, by its number in the scenario. */
public sealed interface CommandFact extends Fact {
  int command();

  @Id("command-started")
  record CommandStarted(int command, String line) implements CommandFact {}

  @Id("command-ended")
  record CommandEnded(int command, Answer answer) implements CommandFact {}
}
