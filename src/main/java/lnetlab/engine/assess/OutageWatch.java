package lnetlab.engine.assess;

import java.util.BitSet;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.OpTable;

/**
 * Follows one outage's run: who gets no answer while it lasts, and when the first client is
 * evicted.
 */
final class OutageWatch implements History {
  /** What was already on its way may still arrive. */
  private static final long GRACE = Time.SECOND;

  private final OpTable ops;
  private final long from;
  private final long until;

  /** By stream, the operations of the outage's first half that had not ended before it. */
  private final int[] waiting;

  private final BitSet answered = new BitSet();
  private long firstEviction = Time.NEVER;
  private long felt;

  OutageWatch(Scenario site, long from, long until) {
    ops = site.ops();
    this.from = from;
    this.until = until;
    waiting = new int[ops.sources().size()];
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpStarted started && time < from + (until - from) / 2) {
      waiting[started.op().stream()]++;
    } else if (fact instanceof OpFact.OpEnded ended
        && time < from + (ended.status() == 0 ? GRACE : 0)) {
      waiting[ended.op().stream()]--;
    } else if (fact instanceof OpFact.OpEnded ended && ended.status() == 0 && time < until) {
      answered.set(ended.op().stream());
    } else if (fact instanceof RpcFact.Evicted) {
      firstEviction = Math.min(firstEviction, time);
    } else if (fact instanceof RpcFact.StateEntered entered
        && entered.state() == ImportState.EVICTED) {
      felt++;
    }
  }

  @Override
  public boolean wantsDetail() {
    return false;
  }

  long firstEviction() {
    return firstEviction;
  }

  /** How many evictions their clients found out about. */
  long felt() {
    return felt;
  }

  boolean hasEvicted() {
    return firstEviction != Time.NEVER;
  }

  IntStream cutOff() {
    return IntStream.range(0, waiting.length)
        .filter(stream -> waiting[stream] > 0 && !answered.get(stream))
        .map(stream -> ops.sources().get(stream).initiator())
        .distinct()
        .sorted();
  }
}
