package lnetlab.explain;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.lnet.LnetFact;

/**
 * What first went badly at a site without being a violation. If no operation failed, the story is
 * about that.
 */
public final class FirstDegradations {
  private static final int MOST_FAILED = 2;
  private static final int MOST_NODES = 2;

  private final Set<OpId> operations = new LinkedHashSet<>();
  private final Set<Integer> nodes = new LinkedHashSet<>();
  private int failed;
  private boolean resent;
  private long toldBy;
  private long lastChange;

  public FirstDegradations() {}

  public void add(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpEnded ended) {
      lose(time, ended.op(), ended.status() != 0);
    } else if (fact instanceof LnetFact.ForwardFailed lost) {
      lose(time, lost.op(), true);
    } else if (fact instanceof LnetFact.Dropped dropped) {
      lose(time, dropped.op(), true);
    } else if (fact instanceof LnetFact.Resent again && !resent && !again.op().isNone()) {
      resent = true;
      operations.add(again.op());
      toldBy = time;
    } else if (fact instanceof LnetFact.Change change) {
      if (!change.isWell()
          && nodes.size() < MOST_NODES
          && nodes.add(node)
          && operations.isEmpty()) {
        toldBy = time;
      }
      lastChange = time;
    }
  }

  private void lose(long time, OpId op, boolean lost) {
    if (lost && failed < MOST_FAILED && !op.isNone() && operations.add(op)) {
      failed++;
    }
    toldBy = operations.contains(op) ? time : toldBy;
  }

  /** The first operations that failed or lost a message, and the first that was resent. */
  public Set<OpId> operations() {
    return Collections.unmodifiableSet(operations);
  }

  /** The first nodes on which an interface or a route took a turn for the worse. */
  public Set<Integer> nodes() {
    return Collections.unmodifiableSet(nodes);
  }

  public boolean isEmpty() {
    return operations.isEmpty() && nodes.isEmpty();
  }

  /** When those operations were over or, with none, when those nodes had their trouble. */
  public long toldBy() {
    return toldBy;
  }

  /** When any interface or route last changed. */
  public long lastChange() {
    return lastChange;
  }
}
