package lnetlab.engine.run;

import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.host.Survey;

/**
 * Decides when a site's run is over. Router checks and recovery pings never stop, so it asks the
 * nodes whether anything else is left, first when all that is planned has begun and then less and
 * less often. It acts only at edges, and so alike on every engine.
 */
final class Settling implements State {
  private static final long LEAST_WAIT = Time.SECOND / 1_000;
  private static final long LONGEST_WAIT = 30 * Time.SECOND;

  /** What it needs to know of the run at an edge. */
  record Conditions(
      long now, long lookahead, long lastNamedTime, boolean faultsGoOn, long settle) {}

  @PointInTime private long next;
  @PointInTime private long askedAt = Time.NEVER;
  @PointInTime private long planned;
  @PointInTime private long lastStart;
  @PointInTime private long stop = Time.NEVER;
  private boolean unfinished;

  long nextEdge() {
    return next;
  }

  /** When the run ends, once that is decided. */
  long stop() {
    return stop;
  }

  void observe(long time, Fact fact) {
    if (fact instanceof Survey.Answer answer) {
      unfinished |= answer.busy() || !answer.standing().refusals().isEmpty();
      planned = Math.max(planned, answer.planned());
    } else if (fact instanceof OpFact.OpStarted) {
      lastStart = time;
    }
  }

  /** A trigger has come, so there is more to do. */
  void resume() {
    next = Math.min(next, stop);
    stop = Time.NEVER;
  }

  /** Starts over at this time, whatever the nodes have answered so far. */
  void restart(long time) {
    next = time;
    askedAt = Time.NEVER;
    stop = Time.NEVER;
    unfinished = false;
  }

  /** Whether the nodes must be asked now. Their answers are in by the next edge. */
  boolean advance(Conditions conditions) {
    long now = conditions.now();
    long horizon = Math.max(planned, conditions.lastNamedTime());
    long asked = askedAt;
    askedAt = Time.NEVER;
    long deadline = Math.max(horizon, lastStart) + conditions.settle();
    if (horizon >= Math.min(asked, now)) {
      next =
          Math.max(
              horizon + Math.min(LEAST_WAIT, Math.max(1, conditions.settle())),
              now + conditions.lookahead());
    } else if (asked == Time.NEVER) {
      askedAt = now;
      unfinished = false;
      next = now + conditions.lookahead();
    } else if (asked >= deadline || !(unfinished || conditions.faultsGoOn())) {
      stop = now + conditions.lookahead();
      next = Time.NEVER;
    } else {
      long wait = Math.max(LEAST_WAIT, Math.min(LONGEST_WAIT, (now - horizon) / 4));
      next = Math.max(now + conditions.lookahead(), Math.min(deadline, now + wait));
    }
    return askedAt == now;
  }
}
