package lnetlab.lnet;

import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.Slots;
import org.jspecify.annotations.Nullable;

/** A pool of credits or buffers, and the messages that wait for one, first come first served. */
public final class Credits implements State {
  private int capacity;

  /** Below 0, it counts the messages that wait. */
  private int free;

  @NotHashed("it is only shown")
  private int least;

  /** How many are held by messages that wait for a discovery beyond another router. */
  int frozen;

  private int first = Message.NONE;
  private int last = Message.NONE;

  Credits(int capacity) {
    resize(capacity);
  }

  /** Whether the message got one. If not, a later {@link #release} hands it one. */
  boolean take(Message message, Slots<Message> messages) {
    least = Math.min(least, --free);
    if (free >= 0 && first == Message.NONE) {
      return true;
    }
    if (first == Message.NONE) {
      first = message.number;
    } else {
      messages.get(last).next = message.number;
    }
    last = message.number;
    return false;
  }

  /** Gives one back, and returns the message that gets it. */
  @Nullable Message release(Slots<Message> messages) {
    free++;
    if (first == Message.NONE) {
      return null;
    }
    Message next = messages.get(first);
    first = next.next;
    last = first == Message.NONE ? Message.NONE : last;
    next.next = Message.NONE;
    return next;
  }

  /** Changes the size of a pool that nothing holds. One that is in use keeps its size. */
  void resize(int wanted) {
    if (free == capacity) {
      capacity = wanted;
      free = wanted;
      least = wanted;
    }
  }

  public int capacity() {
    return capacity;
  }

  public int free() {
    return free;
  }

  /** The fewest that were ever free. */
  public int least() {
    return least;
  }

  int taken() {
    return Math.min(capacity, capacity - free);
  }
}
