package lnetlab.time;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pending events in their order. One that waits for an unknown moment is parked until then. */
public final class Agenda {
  /** An agenda's events at one time: those that are due, in order, and those that are parked. */
  public record Contents(Event[] due, List<Event> parked) {}

  private final EventQueue due = new EventQueue();
  private List<Event> parked = List.of();

  /** What {@link #contents} last gave, until the agenda changes. */
  private @Nullable Contents contents;

  public void add(Event event, Moments moments) {
    contents = null;
    if (event.moment() == Moments.NONE) {
      due.add(event);
    } else if (moments.isKnown(event.moment())) {
      due.add(event.dueAt(moments.timeOf(event.moment())));
    } else {
      // The list may be shared with some contents, and then it must not change.
      parked = parked instanceof ArrayList ? parked : new ArrayList<>(parked);
      parked.add(event);
    }
  }

  /** Schedules the parked events whose moments have become known. */
  public void unpark(Moments moments) {
    List<Event> waiting = parked;
    parked = List.of();
    for (int i = 0; i < waiting.size(); i++) {
      add(waiting.get(i), moments);
    }
  }

  public long nextTime() {
    Event first = due.peek();
    return first == null ? Time.NEVER : first.time();
  }

  public Event take() {
    contents = null;
    return due.take();
  }

  public void removeIf(Predicate<Event> doomed) {
    restore(
        new Contents(
            Stream.of(due.sorted()).filter(doomed.negate()).toArray(Event[]::new),
            parked.stream().filter(doomed.negate()).toList()));
  }

  public List<Event> parked() {
    return parked;
  }

  public Contents contents() {
    if (contents == null) {
      parked = List.copyOf(parked);
      contents = new Contents(due.sorted(), parked);
    }
    return contents;
  }

  public void restore(Contents saved) {
    due.refill(saved.due());
    parked = saved.parked();
    contents = saved;
  }
}
