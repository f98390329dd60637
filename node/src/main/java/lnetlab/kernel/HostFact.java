package lnetlab.kernel;

import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** Facts about a node as a whole. */
public sealed interface HostFact extends Fact {
  /** A thread was preempted. */
  @Id("stalled")
  record Stalled(PreemptPoint point, OpId op) implements HostFact {}

  /** The node ran one of the lines that come before its reboot. */
  @Id("reboot-prepared")
  record Prepared(int fault, String line, int exit) implements HostFact {}

  /** The node began a clean shutdown. */
  @Id("shutting-down")
  record ShuttingDown(int fault) implements HostFact {}

  /** What a running node still holds when nothing is left to do. */
  @Id("audited")
  record Audited(int transactions, int keys, int receives, int credits, int threads)
      implements HostFact {}
}
