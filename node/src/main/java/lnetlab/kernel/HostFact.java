package lnetlab.kernel;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;

/** Facts about a node as a whole. */
public sealed interface HostFact extends Fact {
  /** A thread was preempted. */
  record Stalled(PreemptPoint point, OpId op) implements HostFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(point).add(op);
    }
  }

  /** What a running node still holds when nothing is left to do. */
  record Audited(int transactions, int keys, int receives, int credits, int threads)
      implements HostFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(transactions, keys).add(receives, credits).add(threads);
    }
  }
}
