package lnetlab.core.time;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events of one time, which come in any order. They are sorted by their lanes' numbers when the
 * first is taken. That spares the many comparisons of a heap, each a miss in the cache.
 */
final class Burst {
  private Event[] events;

  /** Until they are sorted, each event's lane above its position. */
  private long @Nullable [] keys = new long[1];

  private int start;
  private int end;
  private Event first;

  Burst(Event event) {
    first = event;
    events = new Event[] {event};
    add(event);
  }

  void add(Event event) {
    if (end == events.length) {
      events = Arrays.copyOf(events, 2 * end);
      keys = keys == null ? null : Arrays.copyOf(keys, 2 * end);
    }
    if (keys != null) {
      keys[end] = (long) event.lane() << Integer.SIZE | end;
      events[end++] = event;
    } else {
      // It belongs near the front, where the one that was taken last has left room.
      int place = -Arrays.binarySearch(events, start, end, event) - 2;
      if (start > 0) {
        System.arraycopy(events, start, events, start - 1, place + 1 - start);
        start--;
      } else {
        place++;
        System.arraycopy(events, place, events, place + 1, end++ - place);
      }
      events[place] = event;
    }
    if (event.compareTo(first) < 0) {
      first = event;
    }
  }

  Event first() {
    return first;
  }

  /** Drops the first, and gives whether any is left. */
  boolean dropFirst() {
    if (keys != null && end > 1) {
      sort(keys);
    }
    keys = null;
    if (++start < end) {
      first = events[start];
    }
    return start < end;
  }

  /** Within a lane they nearly always came in order, so the second sort finds little to do. */
  private void sort(long[] lanes) {
    Arrays.sort(lanes, 0, end);
    Event[] sorted = new Event[end];
    for (int index = 0; index < end; index++) {
      sorted[index] = events[(int) lanes[index]];
    }
    Arrays.sort(sorted);
    events = sorted;
  }

  /** In no order. */
  List<Event> events() {
    return Arrays.asList(events).subList(start, end);
  }
}
