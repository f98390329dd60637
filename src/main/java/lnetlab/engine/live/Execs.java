package lnetlab.engine.live;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import lnetlab.app.lnetctl.Answer;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.engine.run.CommandLog;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.host.RunFact;
import lnetlab.io.BadInput;
import lnetlab.lnd.DriverFact;
import lnetlab.scenario.plan.Command;

/** Holds back the answer to each {@code exec} until its command has ended. */
final class Execs implements History {
  private record Waiting(int node, CompletableFuture<Object> answer) {}

  private final Map<Integer, Waiting> waiting = new HashMap<>();
  private final Set<Integer> halted = new HashSet<>();

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof RunFact.PoweredOff) {
      halted.remove(node);
      fail(node, "was powered off");
    } else if (fact instanceof DriverFact.Broken) {
      halted.add(node);
      fail(node, "halted with an LBUG");
    }
  }

  boolean isHalted(int node) {
    return halted.contains(node);
  }

  void await(Command command, CompletableFuture<Object> answer) {
    waiting.put(command.plan().number(), new Waiting(command.node(), answer));
  }

  /** Answers for each command that has ended. */
  void answer(CommandLog log, FaultScheduler scheduler) {
    for (int number : List.copyOf(waiting.keySet())) {
      Answer answer = log.answerOf(number);
      if (answer != null) {
        requireNonNull(waiting.remove(number))
            .answer()
            .complete(
                new Order.Executed(
                    log.describe(number, scheduler), answer.text(), answer.onStandardError()));
      }
    }
  }

  private void fail(int node, String why) {
    waiting.values().stream()
        .filter(one -> one.node() == node)
        .forEach(
            one ->
                one.answer()
                    .completeExceptionally(
                        new BadInput("the node " + why + " before the command ended")));
    waiting.values().removeIf(one -> one.node() == node);
  }
}
