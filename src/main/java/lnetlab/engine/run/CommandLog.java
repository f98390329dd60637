package lnetlab.engine.run;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import lnetlab.app.lnetctl.Answer;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.result.Result;
import lnetlab.scenario.plan.Command;
import org.jspecify.annotations.Nullable;

/** Keeps when each command ran, and what it answered. */
public final class CommandLog implements History {
  private record End(long time, Answer answer) {}

  private final Map<Integer, Long> starts = new HashMap<>();
  private final Map<Integer, End> ends = new HashMap<>();

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof CommandFact.CommandStarted started) {
      starts.put(started.command(), time);
    } else if (fact instanceof CommandFact.CommandEnded ended) {
      ends.put(ended.command(), new End(time, ended.answer()));
    }
  }

  /** The answer of the command with this number, once it has ended. */
  public @Nullable Answer answerOf(int number) {
    End end = ends.get(number);
    return end == null ? null : end.answer();
  }

  /** A command that never started is listed at the time when it fell due, if that is known. */
  public Result.CommandRun describe(int number, FaultScheduler scheduler) {
    Command command = scheduler.scenario().commands().get(number);
    String node = scheduler.scenario().nodes().name(command.node());
    long start = starts.getOrDefault(number, scheduler.namedTimes().timeOf(command.plan().at()));
    BigDecimal at = start == Time.NEVER ? null : Time.seconds(start);
    End end = ends.get(number);
    return end == null
        ? new Result.CommandRun(command.id(), node, at, null, null, null)
        : new Result.CommandRun(
            command.id(),
            node,
            at,
            Time.seconds(end.time() - start),
            end.answer().exit(),
            end.answer().toTree());
  }
}
