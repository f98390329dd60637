package lnetlab.core.time;

import lnetlab.core.history.History;
import lnetlab.core.state.Constant;

/** All that a part of the model can do to the world outside it. Each engine provides one. */
public interface Environment extends History, Constant {
  void schedule(Event event);

  NamedTimes namedTimes();
}
