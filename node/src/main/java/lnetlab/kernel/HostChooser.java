package lnetlab.kernel;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Constant;
import lnetlab.core.time.Hold;

/** Lets a search make the choices inside a node that the scenario leaves open. */
public interface HostChooser extends Constant {
  HostChooser NONE = new HostChooser() {};

  default boolean mayStall() {
    return false;
  }

  /** Sees every thread pass. It may stall only one that is free of other faults. */
  default Hold stall(int node, PreemptPoint point, OpId op, boolean free) {
    return Hold.NONE;
  }

  /**
   * Ranks an interface or a gateway among others that are as good for a message. The least has its
   * turn, which is the one that was used longest ago unless a search says otherwise.
   */
  default long turn(int node, OpId op, Nid candidate, long lastChosen) {
    return lastChosen;
  }

  /** Which of several runnable threads and pending flushes goes next, from 0. */
  default int next(int options) {
    return 0;
  }
}
