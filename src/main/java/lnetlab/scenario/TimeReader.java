package lnetlab.scenario;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.io.Field;
import lnetlab.lnd.OpEvent;

/** Reads the places where a time or a trigger may stand. */
final class TimeReader {
  private record Pending(Field field, int slot, int releases) {}

  private final LongArrayList times = new LongArrayList();
  private final List<Pending> pending = new ArrayList<>();

  /** Reads a named time, and gives its number back. With no field it has the default time. */
  int read(Field field, int slot, long otherwise) {
    return read(field, slot, otherwise, -1);
  }

  /** As {@link #read}, for a named time that ends a fault or lets go of what that holds. */
  int readRelease(Field field, int slot, int fault) {
    return read(field, slot, Time.NEVER, fault);
  }

  private int read(Field field, int slot, long otherwise, int releases) {
    while (times.size() <= slot) {
      times.add(Time.NEVER);
    }
    if (field.isMapping()) {
      pending.add(new Pending(field, slot, releases));
    } else {
      times.set(slot, field.duration(otherwise));
    }
    return slot;
  }

  long fixedTime(int slot) {
    return slot >= 0 && slot < times.size() ? times.getLong(slot) : Time.NEVER;
  }

  NamedTimes fixed() {
    return NamedTimes.of(times.toLongArray());
  }

  /** Triggers are read last, since one may name an operation further down the file. */
  List<Trigger> triggers(OpTable ops) {
    return pending.stream()
        .map(
            trigger -> {
              Field field = trigger.field().allowing("op", "event", "plus");
              return new Trigger(
                  trigger.slot(),
                  ops.read(field.required("op", "first")),
                  field
                      .required("event", "posted")
                      .choice(OpEvent.class, "event")
                      .orElse(OpEvent.ENDED),
                  field.get("plus").duration(0),
                  trigger.releases(),
                  field.place());
            })
        .toList();
  }
}
