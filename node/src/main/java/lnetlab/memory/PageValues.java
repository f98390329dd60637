package lnetlab.memory;

import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.core.state.Id;
import lnetlab.core.state.SkipsZero;
import lnetlab.rpc.DirectIo;

/** What a message carries from or to a process's buffer: one value for each span. */
@Id("page-values")
public record PageValues(@SkipsZero int part, int[] values) implements DirectIo.Pages {
  static PageValues refused(int part) {
    return new PageValues(part, new int[0]);
  }

  @Override
  public boolean isRefused() {
    return values.length == 0;
  }

  @Override
  public long sum() {
    return IntStream.of(values).asLongStream().reduce(1, (sum, value) -> Draw.mix(sum) + value);
  }

  /** The value that stands for an operation's data once it is in a process's memory. */
  public static int of(OpId owner) {
    return -2 - owner.stream();
  }

  public static OpId ownerOf(int value) {
    return value == of(OpId.NONE) ? OpId.NONE : new OpId(-2 - value, 1);
  }
}
