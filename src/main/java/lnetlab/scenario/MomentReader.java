package lnetlab.scenario;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import lnetlab.input.Field;
import lnetlab.time.Moments;
import lnetlab.time.Time;

/** Reads the places where a time or a trigger may stand. */
final class MomentReader {
  private record Pending(Field field, int moment, int releases) {}

  private final LongArrayList times = new LongArrayList();
  private final List<Pending> pending = new ArrayList<>();

  /** Reads a moment, and gives its number back. With no field it has the default time. */
  int read(Field field, int moment, long otherwise) {
    return read(field, moment, otherwise, -1);
  }

  /** As {@link #read}, for a moment that ends a fault or lets go of what that holds. */
  int readRelease(Field field, int moment, int fault) {
    return read(field, moment, Time.NEVER, fault);
  }

  private int read(Field field, int moment, long otherwise, int releases) {
    while (times.size() <= moment) {
      times.add(Time.NEVER);
    }
    if (field.isMapping()) {
      pending.add(new Pending(field, moment, releases));
    } else {
      times.set(moment, field.duration(otherwise));
    }
    return moment;
  }

  long fixedTime(int moment) {
    return moment >= 0 && moment < times.size() ? times.getLong(moment) : Time.NEVER;
  }

  Moments fixed() {
    return Moments.of(times.toLongArray());
  }

  /** Triggers are read last, since one may name an operation further down the file. */
  List<Trigger> triggers(OpTable ops) {
    return pending.stream()
        .map(
            trigger -> {
              Field field = trigger.field().allowing("op", "event", "plus");
              return new Trigger(
                  trigger.moment(),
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
