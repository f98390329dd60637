package lnetlab.engine.run;

import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.host.IdleCheck;
import lnetlab.lnet.LnetFact;

/**
 * Decides when a site's run is over. Router checks and recovery pings never stop, so it asks the
 * nodes whether anything else is left, first when all that is planned has begun and then less and
 * less often. A site is settled once it has been calm through a whole round of router checks, and
 * no packet is on its way. It acts only at edges, and so alike on every engine.
 */
final class Settling implements State {
  private static final long LEAST_WAIT = Time.SECOND / 1_000;
  private static final long LONGEST_WAIT = 30 * Time.SECOND;

  /** How long past its time a run waits for an operation's packets. TCP gives up sooner. */
  private static final long LONGEST_OVERTIME = 1_000 * Time.SECOND;

  /**
   * What it needs to know of the run at an edge.
   *
   * @param passage the longest that a packet takes whose sender no longer knows of it
   */
  record Conditions(
      long now,
      long lookahead,
      long lastNamedTime,
      boolean faultsGoOn,
      long settle,
      long passage) {}

  @PointInTime private long next;
  @PointInTime private long askedAt = Time.NEVER;
  @PointInTime private long planned;
  @PointInTime private long lastStart;
  @PointInTime private long heldUntil;
  @PointInTime private long calmSince = Time.NEVER;
  @PointInTime private long stop = Time.NEVER;

  // The most that any node gave in the latest survey.
  private IdleCheck.Activity activity = IdleCheck.Activity.NONE;
  private long round;

  long nextEdge() {
    return next;
  }

  /** When the run ends, once that is decided. */
  long stop() {
    return stop;
  }

  void observe(long time, Fact fact) {
    if (fact instanceof IdleCheck.Answer answer) {
      activity = answer.activity().compareTo(activity) > 0 ? answer.activity() : activity;
      round = Math.max(round, answer.round());
      planned = Math.max(planned, answer.planned());
    } else if (fact instanceof OpFact.OpStarted) {
      lastStart = time;
    } else if (calmSince != Time.NEVER
        && (fact instanceof LnetFact.Change || fact instanceof LnetFact.Delivered)) {
      calmSince = Time.NEVER;
    }
  }

  /**
   * A fault holds something for this long. One that does so for ever must not keep the run going.
   */
  void onHold(long time, long hold, long lastNamedTime, long settle) {
    if (time <= Math.max(Math.max(planned, lastNamedTime), lastStart) + settle) {
      heldUntil = Math.max(heldUntil, time + hold);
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
    calmSince = Time.NEVER;
    stop = Time.NEVER;
    activity = IdleCheck.Activity.NONE;
  }

  /** Whether the nodes must be asked now. Their answers are in by the next edge. */
  boolean advance(Conditions conditions) {
    long now = conditions.now();
    long horizon = Math.max(planned, conditions.lastNamedTime());
    long asked = askedAt;
    long soonest = now + conditions.lookahead();
    askedAt = Time.NEVER;
    if (horizon >= Math.min(asked, now)) {
      calmSince = Time.NEVER;
      next = Math.max(soonest, horizon + Math.min(LEAST_WAIT, Math.max(1, conditions.settle())));
    } else if (asked == Time.NEVER) {
      askedAt = now;
      activity = IdleCheck.Activity.NONE;
      round = 0;
      next = soonest;
    } else {
      next = Math.max(soonest, nextSurvey(asked, horizon, conditions));
      stop = next == Time.NEVER ? soonest : Time.NEVER;
    }
    return askedAt == now;
  }

  /** When to ask again after these answers, or never if the run is over. */
  private long nextSurvey(long asked, long horizon, Conditions conditions) {
    long deadline = Math.max(Math.max(horizon, lastStart), heldUntil) + conditions.settle();
    long soon =
        conditions.now()
            + Math.max(LEAST_WAIT, Math.min(LONGEST_WAIT, (conditions.now() - horizon) / 4));
    if (asked >= deadline) {
      return activity == IdleCheck.Activity.CARRYING && asked < deadline + LONGEST_OVERTIME
          ? soon
          : Time.NEVER;
    }
    if (activity.compareTo(IdleCheck.Activity.UNFINISHED) >= 0
        || conditions.faultsGoOn()
        || asked <= heldUntil) {
      calmSince = Time.NEVER;
      return Math.min(deadline, soon);
    }
    calmSince = Math.min(calmSince, asked);
    long calmEnough = calmSince + round + conditions.passage();
    if (asked < calmEnough) {
      return Math.min(deadline, calmEnough);
    }
    return activity == IdleCheck.Activity.NONE ? Time.NEVER : Math.min(deadline, soon);
  }
}
