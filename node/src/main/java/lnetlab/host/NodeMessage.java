package lnetlab.host;

import java.util.List;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.NamedTimes;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.kernel.Durable;
import lnetlab.lnd.DriverView;
import org.jspecify.annotations.Nullable;

/** What the conductor and a node tell each other, by way of the node's fabric member. */
public sealed interface NodeMessage extends JvmMessage {
  /** Starts the node, with what it had saved before its last power-off. */
  record Boot(
      NodePlan plan,
      int boot,
      long now,
      Durable.Saved durable,
      NamedTimes namedTimes,
      boolean detailed)
      implements NodeMessage {}

  /** More named times are known, and with a plan, the scenario has grown. */
  record Update(NamedTimes namedTimes, @Nullable NodePlan plan) implements NodeMessage {}

  /** Nothing is left to do, so the node must say what it still holds. */
  record Audit(long time) implements NodeMessage {}

  /** Asks for a view of the driver with the next report. */
  record Inspect() implements NodeMessage {}

  /** What the node did in a window, when it last had a detail to tell, and what must outlive it. */
  record Report(
      List<HistoryEntry> history, long lastDetail, Durable.Saved durable, @Nullable DriverView view)
      implements NodeMessage {}
}
