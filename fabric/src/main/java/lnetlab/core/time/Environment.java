package lnetlab.core.time;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Constant;

/** All that a part of the model can do to the world outside it. Each engine provides one. */
public interface Environment extends Constant {
  void add(long time, int node, Fact fact);

  /** A {@link Detail} is due at this time, which counts as activity whether or not it is made. */
  default boolean wantsDetail(long time) {
    return true;
  }

  void schedule(Event event);

  NamedTimes namedTimes();
}
