package lnetlab.lnd;

import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.Constant;
import lnetlab.core.time.Time;
import lnetlab.kernel.FailLoc;

/** What a driver's part knows of its node, and its ways to the other parts of its interface. */
public interface Ports extends Constant {
  long now();

  /** The real code keeps most deadlines in whole seconds. */
  default long seconds() {
    return now() / Time.SECOND;
  }

  /** Whether any thread could be preempted, by a fault or by a search. */
  boolean mayStall();

  /** Whether anything listens for the {@link Detail} that is due now. */
  boolean wantsDetail();

  FailLoc failLoc();

  void setFailLoc(FailLoc changed);

  /** What a pass of the armed injection point would do. */
  FailLoc.Hit hit(boolean selected);

  NodePort node();

  NicPort nic();

  LnetPort lnet();

  PartsPort parts();

  /** The interface's {@link Lnd}, by a port of the driver's own. */
  <P extends PartPort> P driver(Class<P> port);

  <P extends PartPort> P endpoint(int number, Class<P> port);

  <P extends PartPort> P transaction(int endpoint, int number, Class<P> port);

  default void note(Fact fact) {
    node().note(fact);
  }

  /** Passes an injection point. A hit that is not selected by {@code fail_val} does not fire. */
  default boolean fires(FailPoint point, boolean selected, OpId op) {
    if (!failLoc().isArmedAt(point.code())) {
      return false;
    }
    FailLoc.Hit hit = hit(selected);
    setFailLoc(hit.after());
    if (hit.fires() && hit.after().fault() != FailLoc.NO_FAULT) {
      note(new FaultFired(hit.after().fault(), op));
    }
    return hit.fires();
  }
}
