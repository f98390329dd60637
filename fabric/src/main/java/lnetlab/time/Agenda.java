package lnetlab.time;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/** Pending events in their order. One that waits for an unknown moment is parked until then. */
public final class Agenda {
  private final PriorityQueue<Event> due;
  private List<Event> parked;

  public Agenda() {
    due = new PriorityQueue<>();
    parked = List.of();
  }

  public Agenda(Agenda original) {
    due = new PriorityQueue<>(original.due);
    parked = original.parked.isEmpty() ? List.of() : new ArrayList<>(original.parked);
  }

  public void add(Event event, Moments moments) {
    if (event.moment() == Moments.NONE) {
      due.add(event);
    } else if (moments.isKnown(event.moment())) {
      due.add(event.dueAt(moments.timeOf(event.moment())));
    } else {
      if (parked.isEmpty()) {
        parked = new ArrayList<>();
      }
      parked.add(event);
    }
  }

  /** Schedules the parked events whose moments have become known. */
  public void unpark(Moments moments) {
    List<Event> waiting = parked;
    parked = List.of();
    for (Event event : waiting) {
      add(event, moments);
    }
  }

  public long nextTime() {
    Event first = due.peek();
    return first == null ? Time.NEVER : first.time();
  }

  public Event take() {
    return due.remove();
  }

  public void removeIf(Predicate<Event> doomed) {
    due.removeIf(doomed);
    if (!parked.isEmpty()) {
      parked.removeIf(doomed);
    }
  }

  /** The scheduled events, in order. */
  public Event[] sorted() {
    Event[] events = due.toArray(new Event[0]);
    Arrays.sort(events);
    return events;
  }

  public List<Event> parked() {
    return parked;
  }
}
