package lnetlab.nic;

import lnetlab.core.state.State;
import lnetlab.lnd.Completion;
import org.jspecify.annotations.Nullable;

/**
 * The receive buffers that one endpoint has posted to the NIC. Each takes messages until less than
 * the largest one fits.
 */
public final class ReceiveBuffers implements State {
  public static final int COUNT = 8;
  private static final int LARGEST_MESSAGE = 4096;

  private final int size;
  private int posted = (1 << COUNT) - 1;
  private int current;
  private int used;

  ReceiveBuffers(int size) {
    this.size = size;
  }

  /** A buffer has room for a message for each credit, rounded up to a power of two. */
  public static int sizeFor(int credits) {
    return Integer.highestOneBit(2 * credits - 1) * LARGEST_MESSAGE;
  }

  void post(int buffer) {
    posted |= 1 << buffer;
  }

  /** Finds room for a message, or gives null if no buffer is posted. */
  Completion.@Nullable Share take(int bytes) {
    if (posted == 0) {
      return null;
    }
    current = used == 0 ? Integer.numberOfTrailingZeros(posted) : current;
    if (size - used - bytes >= LARGEST_MESSAGE) {
      used += bytes;
      return new Completion.Share(current, bytes);
    }
    Completion.Share rest = new Completion.Share(current, size - used);
    posted &= ~(1 << current);
    used = 0;
    return rest;
  }
}
