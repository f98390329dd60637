package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Collects the named times of a scenario: those that are fixed, and the triggers of the rest. */
public final class TimePlanner {
  private record Pending(When.After when, Place place, int slot, int releases) {}

  private final LongArrayList times = new LongArrayList();
  private final List<Pending> pending = new ArrayList<>();

  /** Takes a named time, and gives its number back. With none it has the default time. */
  public int read(@Nullable When when, Place place, int slot, long otherwise) {
    return read(when, place, slot, otherwise, -1);
  }

  /** As {@link #read}, for a named time that ends a fault or lets go of what that holds. */
  public void readRelease(When when, Place place, int slot, int fault) {
    read(when, place, slot, Time.NEVER, fault);
  }

  private int read(@Nullable When when, Place place, int slot, long otherwise, int releases) {
    while (times.size() <= slot) {
      times.add(Time.NEVER);
    }
    times.set(slot, When.fixed(when, otherwise));
    if (when instanceof When.After after) {
      pending.add(new Pending(after, place, slot, releases));
    }
    return slot;
  }

  public long fixedTime(int slot) {
    return slot >= 0 && slot < times.size() ? times.getLong(slot) : Time.NEVER;
  }

  public NamedTimes fixed() {
    return NamedTimes.of(times.toLongArray());
  }

  /** Triggers are looked up last, since one may name an operation further down the file. */
  public List<Trigger> triggers(OpTable ops) {
    return pending.stream()
        .map(
            each ->
                new Trigger(
                    each.slot(),
                    ops.read(each.when().op(), each.place().get("op")),
                    each.when().event(),
                    requireNonNullElse(each.when().plus(), 0L),
                    each.releases(),
                    each.place().line()))
        .toList();
  }
}
