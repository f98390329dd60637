package lnetlab.app.workload;

import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.kernel.Health;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/** The life of an operation, as its owner sees it. */
public sealed interface OpFact extends Fact {
  OpId op();

  /** The initiator began an operation. */
  @Id("op-started")
  record OpStarted(OpId op, OpKind kind, int target, int size, boolean promisesData)
      implements OpFact {}

  /** The initiator learnt its outcome. */
  @Id("op-ended")
  record OpEnded(OpId op, int status, Health health) implements OpFact {}

  /** The data of {@code owner} went into the sink of {@code op} or, if not, over its source. */
  @Id("data-landed")
  record DataLanded(OpId op, OpId owner, boolean sink, @Nullable Body detail) implements OpFact {}
}
