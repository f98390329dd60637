package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;
import lnetlab.io.Durations;

/**
 * A time axis that gives each busy instant a step of its own and folds the idle time between them,
 * since one picture must hold both microseconds and minutes.
 */
public final class Axis {
  private static final long IDLE = Time.SECOND;

  /** A packet and the host's handling of it share a step. */
  private static final long SAME_STEP = 2 * Time.MICROSECOND;

  /** An instant, at this many pixels along the axis. */
  public record Tick(int at, String label) {}

  /** A stretch of idle time, drawn short. */
  public record Fold(int at, int size, String label) {}

  private final TreeMap<Long, Integer> positions = new TreeMap<>();
  private final List<Tick> ticks = new ArrayList<>();
  private final List<Fold> folds = new ArrayList<>();
  private final int end;

  /** {@code room} says how many pixels the step that holds the given times needs. */
  Axis(SortedSet<Long> times, int start, int foldSize, ToIntFunction<SortedSet<Long>> room) {
    int at = start;
    long previous = Time.NEVER;
    for (SortedSet<Long> rest = times; !rest.isEmpty(); rest = times.tailSet(previous + 1)) {
      long time = rest.first();
      if (previous != Time.NEVER && time - previous >= IDLE) {
        folds.add(new Fold(at, foldSize, Durations.rough(time - previous)));
        at += foldSize;
      }
      SortedSet<Long> step = times.subSet(time, time + SAME_STEP + 1);
      int centre = at + room.applyAsInt(Collections.emptySortedSet()) / 2;
      positions.put(time, centre);
      ticks.add(new Tick(centre, Dates.onAxis(time)));
      at += room.applyAsInt(step);
      previous = step.last();
    }
    end = at;
  }

  int at(long time) {
    return requireNonNull(positions.floorEntry(time)).getValue();
  }

  public List<Tick> ticks() {
    return ticks;
  }

  public List<Fold> folds() {
    return folds;
  }

  public int end() {
    return end;
  }
}
