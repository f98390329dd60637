package lnetlab.fabric.wire;

import java.util.List;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Event;
import lnetlab.core.time.NamedTimes;
import lnetlab.net.FabricPlan;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one window of virtual time, in the order in which they flow.
 *
 * <p>A node speaks only to the member that owns it, and says all that it did in one message. So a
 * window on a node counts whole or not at all, and that member alone knows which.
 */
public sealed interface Window extends JvmMessage {
  /**
   * From the conductor to each member: run everything that is due before {@code end}.
   *
   * @param limit up to this time, the member may go on with further windows before it reports
   * @param namedTimes the named times, if they have changed
   * @param plan the plan, if it has changed
   * @param mail events of this window that began outside the member
   */
  record Grant(
      long end,
      long limit,
      @Nullable NamedTimes namedTimes,
      @Nullable FabricPlan plan,
      List<Power> power,
      List<Instruction> instructions,
      List<Event> mail)
      implements Window {
    public Grant {
      power = List.copyOf(power);
      instructions = List.copyOf(instructions);
      mail = List.copyOf(mail);
    }
  }

  /** A node is now at this address or, with none, off. */
  record Power(int node, @Nullable String address) {}

  /** Something from the conductor to a node, which the member passes on. */
  record Instruction(int node, JvmMessage content) {}

  /** From a member to each of its nodes that has work. */
  record Work(long end, List<JvmMessage> instructions, List<Event> events) implements Window {
    public Work {
      instructions = List.copyOf(instructions);
      events = List.copyOf(events);
    }
  }

  /** The node's answer: events for ports, the time of its next event, and a report to pass on. */
  record Worked(List<Event> transits, long next, byte[] report) implements Window {
    public Worked {
      transits = List.copyOf(transits);
    }
  }

  /** From the conductor to a member: this node's JVM is gone, so do not wait for it. */
  record Lost(int node) implements Window {}

  /** From each member to each other: what its nodes sent to that one's ports. */
  record Handover(List<Event> transits) implements Window {
    public Handover {
      transits = List.copyOf(transits);
    }
  }

  /** A node's report, still encoded. */
  record Report(int node, byte[] bytes) {}

  /**
   * From each member to the conductor.
   *
   * @param next the time of the member's next event, its nodes' included
   * @param mail events for other members' nodes
   * @param lost nodes whose window did not count, and which were off from its start
   */
  record Closed(
      long next,
      List<Report> reports,
      List<HistoryEntry> history,
      List<Event> mail,
      List<Integer> lost)
      implements Window {
    public Closed {
      reports = List.copyOf(reports);
      history = List.copyOf(history);
      mail = List.copyOf(mail);
      lost = List.copyOf(lost);
    }
  }
}
