package lnetlab.core.time;

import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pending events in their order. One that waits for an unknown named time is parked until then. */
public final class Agenda {
  /** Up to this many awaited named times are looked up one by one. */
  private static final int FEW = 8;

  /** An agenda's events at one time: those that are due, in order, and those that are parked. */
  public record Contents(Event[] due, List<Event> parked) {}

  private final EventQueue due = new EventQueue();
  private final Int2ObjectLinkedOpenHashMap<ArrayList<Event>> parked =
      new Int2ObjectLinkedOpenHashMap<>(4);

  /** No parked event waits for a named time that these know. */
  private NamedTimes seen = NamedTimes.EMPTY;

  // What parked() and contents() last gave, until the agenda changes.
  private @Nullable List<Event> parkedList;
  private @Nullable Contents contents;

  public void add(Event event, NamedTimes namedTimes) {
    contents = null;
    if (event.slot() == NamedTimes.NONE) {
      due.add(event);
    } else if (namedTimes.isKnown(event.slot())) {
      due.add(event.dueAt(namedTimes.timeOf(event.slot())));
    } else {
      park(event);
    }
  }

  private void park(Event event) {
    parkedList = null;
    parked.computeIfAbsent(event.slot(), unused -> new ArrayList<>(1)).add(event);
  }

  /** Schedules the parked events whose named times have become known. */
  public void unpark(NamedTimes namedTimes) {
    if (parked.size() > FEW) {
      namedTimes.forEachNewSince(seen, slot -> release(slot, namedTimes));
    } else {
      for (int slot : parked.keySet().toIntArray()) {
        release(slot, namedTimes);
      }
    }
    seen = namedTimes;
  }

  private void release(int slot, NamedTimes namedTimes) {
    if (namedTimes.isKnown(slot) && parked.containsKey(slot)) {
      parkedList = null;
      parked.remove(slot).forEach(event -> add(event, namedTimes));
    }
  }

  public long nextTime() {
    Event first = due.peek();
    return first == null ? Time.NEVER : first.time();
  }

  public @Nullable Event peek() {
    return due.peek();
  }

  public Event take() {
    contents = null;
    return due.take();
  }

  public void removeIf(Predicate<Event> doomed) {
    restore(
        new Contents(
            Stream.of(due.sorted()).filter(doomed.negate()).toArray(Event[]::new),
            parked().stream().filter(doomed.negate()).toList()));
  }

  public List<Event> parked() {
    if (parkedList == null) {
      List<Event> all = new ArrayList<>();
      // Java 17 is slow to cast one class to several interfaces in turn, as addAll would.
      for (ArrayList<Event> waiting : parked.values()) {
        for (int i = 0; i < waiting.size(); i++) {
          all.add(waiting.get(i));
        }
      }
      parkedList = List.copyOf(all);
    }
    return parkedList;
  }

  public Contents contents() {
    if (contents == null) {
      contents = new Contents(due.sorted(), parked());
    }
    return contents;
  }

  @SuppressWarnings("ReferenceEquality") // The very same list means that nothing has changed.
  public void restore(Contents saved) {
    due.refill(saved.due());
    if (parkedList != saved.parked()) {
      parked.clear();
      saved.parked().forEach(this::park);
      parkedList = saved.parked();
    }
    seen = NamedTimes.EMPTY;
    contents = saved;
  }
}
