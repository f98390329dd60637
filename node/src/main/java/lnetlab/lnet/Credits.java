package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.Slots;
import org.jspecify.annotations.Nullable;

/** A pool of credits or buffers, and the messages that wait for one, first come first served. */
public final class Credits implements State {
  private int capacity;

  /** While it is below the capacity, what comes back is destroyed. */
  private int wanted;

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
  boolean take(Message message, LowestCredits.Pool kind, Lnet lnet) {
    Slots<Message> messages = lnet.messages();
    least = Math.min(least, --free);
    if (lnet.hasSiteState()
        && free < lnet.site().lowest[kind.ordinal()]
        && lnet.kernel().noteOf(message.op, new LowestCredits(kind, free, capacity))) {
      lnet.site().lowest[kind.ordinal()] = free;
    }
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
    if (capacity > wanted) {
      capacity--;
      return null;
    }
    free++;
    return next(messages);
  }

  /** Takes the first message that waits out of the queue, with nothing. */
  @Nullable Message evict(Slots<Message> messages) {
    free += first == Message.NONE ? 0 : 1;
    return next(messages);
  }

  /** Grows at once, and returns the messages that get one. It shrinks only as they come back. */
  List<Message> adjust(int size, Slots<Message> messages) {
    wanted = size;
    List<Message> served = new ArrayList<>();
    if (capacity < size) {
      int added = size - capacity;
      while (served.size() < added && first != Message.NONE) {
        served.add(requireNonNull(next(messages)));
      }
      capacity = size;
      free += added;
      least = free;
    }
    return served;
  }

  /** Destroys those that are free now, and the others as they come back. */
  void empty() {
    capacity = taken();
    free = Math.min(0, free);
    wanted = 0;
    least = 0;
  }

  private @Nullable Message next(Slots<Message> messages) {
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
  void resize(int size) {
    if (free == capacity) {
      capacity = size;
      wanted = size;
      free = size;
      least = size;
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
