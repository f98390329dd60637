package lnetlab.time;

import lnetlab.hash.Constant;
import lnetlab.history.History;

/** All that a part of the model can do to the world outside it. Each engine provides one. */
public interface Environment extends History, Constant {
  void schedule(Event event);

  Moments moments();
}
