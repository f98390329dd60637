package lnetlab.core.time;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.longs.LongComparator;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue for events that mostly come in order.
 *
 * <p>Nearly every event is due one of a few fixed delays from now, so those with the same delay
 * arrive already sorted. They go to the end of one of a few sorted runs, which takes a couple of
 * comparisons where a heap takes a dozen. Those that fit no run, as when every node of a site sends
 * at once, go to a {@link Burst} for their time.
 */
final class EventQueue {
  private static final int MOST_RUNS = 6;

  /** The sorted runs that hold events. A later one has an earlier last event. */
  private final Run[] runs = new Run[MOST_RUNS];

  private int used;

  /** By {@link #instantOf}. */
  private final Long2ObjectAVLTreeMap<Burst> bursts =
      new Long2ObjectAVLTreeMap<>((LongComparator) Long::compareUnsigned);

  private @Nullable Burst firstBurst;
  private @Nullable Event first;

  /** Which run has the first event, or -1 for the first burst. */
  private int firstRun;

  /** A ring buffer. Its ends are kept at hand, and mean nothing while it is empty. */
  private static final class Run {
    @Nullable Event[] ring = new Event[4];
    int start;
    int size;
    Event head;
    Event tail;

    Run(Event any) {
      head = any;
      tail = any;
    }

    @SuppressWarnings("NullAway") // The slots from start on, for size, are all filled.
    Event get(int index) {
      return ring[(start + index) & (ring.length - 1)];
    }

    void add(Event event) {
      if (size == ring.length) {
        grow();
      }
      head = size == 0 ? event : head;
      tail = event;
      ring[(start + size++) & (ring.length - 1)] = event;
    }

    private void grow() {
      Event[] larger = new Event[2 * size];
      for (int index = 0; index < size; index++) {
        larger[index] = get(index);
      }
      ring = larger;
      start = 0;
    }

    void dropFirst() {
      ring[start] = null;
      start = (start + 1) & (ring.length - 1);
      if (--size > 0) {
        head = get(0);
      }
    }
  }

  void add(Event event) {
    int run = 0;
    while (run < used && runs[run].tail.compareTo(event) > 0) {
      run++;
    }
    if (run == MOST_RUNS) {
      addToBurst(event);
      run = -1;
    } else {
      if (run == used) {
        runs[used] = runs[used] == null ? new Run(event) : runs[used];
        used++;
      }
      runs[run].add(event);
    }
    if (first == null || event.compareTo(first) < 0) {
      first = event;
      firstRun = run;
    }
  }

  /** All of a time's nodes come before its ports, and give them their events in no order. */
  private static long instantOf(Event event) {
    return event.time() << 1 | (event.isOnPort() ? 1 : 0);
  }

  private void addToBurst(Event event) {
    Burst burst = bursts.get(instantOf(event));
    if (burst != null) {
      burst.add(event);
    } else {
      bursts.put(instantOf(event), new Burst(event));
      firstBurst = bursts.get(bursts.firstLongKey());
    }
  }

  @Nullable Event peek() {
    return first;
  }

  Event take() {
    Event taken = requireNonNull(first);
    if (firstRun < 0) {
      if (!requireNonNull(firstBurst).dropFirst()) {
        bursts.remove(instantOf(taken));
        firstBurst = bursts.isEmpty() ? null : bursts.get(bursts.firstLongKey());
      }
    } else {
      runs[firstRun].dropFirst();
      // The run that ends earliest is the last one, so only that one can have run out.
      used -= runs[firstRun].size == 0 ? 1 : 0;
    }
    findFirst();
    return taken;
  }

  private void findFirst() {
    Event least = firstBurst == null ? null : firstBurst.first();
    int leastRun = -1;
    for (int run = used - 1; run >= 0; run--) {
      Event head = runs[run].head;
      if (least == null || head.compareTo(least) < 0) {
        least = head;
        leastRun = run;
      }
    }
    first = least;
    firstRun = leastRun;
  }

  /** All the events, in order. */
  Event[] sorted() {
    List<Event> others =
        firstBurst == null
            ? List.of()
            : bursts.values().stream().flatMap(burst -> burst.events().stream()).toList();
    int size = others.size();
    for (int run = 0; run < used; run++) {
      size += runs[run].size;
    }
    Event[] events = others.toArray(new Event[size]);
    for (int run = 0; run < used; run++) {
      for (int index = runs[run].size - 1; index >= 0; index--) {
        events[--size] = runs[run].get(index);
      }
    }
    Arrays.sort(events);
    return events;
  }

  /** Replaces all events with these, which are in order. */
  void refill(Event[] events) {
    for (; used > 0; used--) {
      while (runs[used - 1].size > 0) {
        runs[used - 1].dropFirst();
      }
    }
    bursts.clear();
    firstBurst = null;
    first = null;
    for (Event event : events) {
      add(event);
    }
  }
}
