package lnetlab.lnet;

import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/**
 * A message of an operation has left a kind of pool emptier than ever on this boot. Below 0, it
 * counts the messages that wait.
 */
@Id("lowest-credits")
public record LowestCredits(Pool pool, int free, int capacity) implements Fact {
  /** The pools of buffers are in the order of {@link Forwarding.Pool}. */
  public enum Pool {
    TINY_BUFFERS,
    SMALL_BUFFERS,
    LARGE_BUFFERS,
    PEER_BUFFER_CREDITS,
    PEER_CREDITS,
    CREDITS
  }
}
