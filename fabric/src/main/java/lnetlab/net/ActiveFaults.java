package lnetlab.net;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntAVLTreeSet;
import it.unimi.dsi.fastutil.ints.IntSortedSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpIndex;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Timetable;

/** Finds the faults that are active and select an operation, without looking at the others. */
public final class ActiveFaults<F extends Selective> {
  private final List<F> faults;
  private final Timetable timetable;
  private final OpIndex<IntSortedSet> active = new OpIndex<>();
  private final IdentityHashMap<F, Integer> indexes = new IdentityHashMap<>();
  private final BitSet spent = new BitSet();

  public ActiveFaults(List<F> faults, NamedTimes namedTimes) {
    this.faults = faults;
    timetable = new Timetable(faults.stream().map(Selective::span).toList(), namedTimes, -1);
    faults.forEach(fault -> indexes.put(fault, indexes.size()));
  }

  /** Whether it can answer for this time. A run goes back only when it abandons a trigger. */
  public boolean reaches(long time) {
    return time >= timetable.now();
  }

  /** Those faults, in the order of the file. */
  public List<F> selecting(OpId op, long now, NamedTimes namedTimes) {
    timetable.learn(namedTimes);
    for (int index : timetable.advanceTo(now)) {
      if (faults.get(index).span().activeAt(now, namedTimes) && !spent.get(index)) {
        bucketOf(index).add(index);
      } else {
        bucketOf(index).remove(index);
      }
    }
    List<F> found = new ArrayList<>();
    active.forEachSelecting(op, bucket -> bucket.forEach(index -> found.add(faults.get(index))));
    found.sort(Comparator.comparingInt(Selective::number));
    return found;
  }

  /** Leaves out a fault that has used up its {@code count} or passed its {@code nth}. */
  public void retire(F fault) {
    int index = requireNonNull(indexes.get(fault));
    spent.set(index);
    bucketOf(index).remove(index);
  }

  private IntSortedSet bucketOf(int index) {
    return active.computeIfAbsent(faults.get(index).op(), IntAVLTreeSet::new);
  }
}
