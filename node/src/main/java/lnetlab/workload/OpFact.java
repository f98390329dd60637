package lnetlab.workload;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.kernel.Health;
import lnetlab.packet.Body;
import lnetlab.packet.OpId;
import org.jspecify.annotations.Nullable;

/** The life of an operation, as its owner sees it. */
public sealed interface OpFact extends Fact {
  OpId op();

  /** The initiator began it. With {@code ack}, a PUT's success promises delivery. */
  record OpStarted(OpId op, OpKind kind, int target, int size, boolean ack) implements OpFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(kind.ordinal(), target).add(size, ack ? 1 : 0);
    }
  }

  /** The initiator learnt its outcome. */
  record OpEnded(OpId op, int status, Health health) implements OpFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(status, health.ordinal());
    }
  }

  /** The data of {@code owner} went into the sink of {@code op} or, if not, over its source. */
  record DataLanded(OpId op, OpId owner, boolean sink, @Nullable Body detail) implements OpFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(owner).add(sink).add(detail);
    }
  }
}
