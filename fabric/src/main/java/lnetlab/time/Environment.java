package lnetlab.time;

import lnetlab.history.History;

/** All that a part of the model can do to the world outside it. Each engine provides one. */
public interface Environment extends History {
  void schedule(Event event);

  Moments moments();
}
