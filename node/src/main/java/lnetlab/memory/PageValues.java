package lnetlab.memory;

import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;
import lnetlab.net.Body;

/** What a transfer carries from or to a process's buffer: one value for each page. */
@Id("page-values")
public record PageValues(int[] values) implements Body {
  /** The value that stands for an operation's data once it is in a process's memory. */
  public static int of(OpId owner) {
    return -2 - owner.stream();
  }

  public static OpId ownerOf(int value) {
    return value == of(OpId.NONE) ? OpId.NONE : new OpId(-2 - value, 1);
  }
}
