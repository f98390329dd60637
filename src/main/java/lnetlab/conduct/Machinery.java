package lnetlab.conduct;

import lnetlab.hash.Constant;
import lnetlab.history.History;
import lnetlab.host.NodePlan;
import lnetlab.time.Event;

/** What the {@link Director} needs of an engine. */
public interface Machinery extends History, Constant {
  void powerOn(NodePlan plan, int boot, long now);

  void powerOff(int node);

  void schedule(Event event);

  /** Events that waited for a moment may now be due. */
  void momentsChanged();
}
