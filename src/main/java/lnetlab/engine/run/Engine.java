package lnetlab.engine.run;

import lnetlab.core.history.History;
import lnetlab.core.state.Constant;
import lnetlab.core.time.Event;
import lnetlab.host.NodePlan;

/** What the {@link FaultScheduler} and the {@link FaultsInForce} need of an engine. */
public interface Engine extends History, Constant {
  void powerOn(NodePlan plan, int boot, long now);

  void powerOff(int node);

  void schedule(Event event);

  /** Events that waited for a named time may now be due. */
  void timesChanged();
}
