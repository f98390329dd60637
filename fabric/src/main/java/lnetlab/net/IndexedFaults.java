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

/** Finds the faults that apply without looking at the others, however many there are. */
final class IndexedFaults<F extends Selective> implements ActiveFaults<F> {
  private final List<F> faults;
  private final Timetable timetable;
  private final OpIndex<IntSortedSet> active = new OpIndex<>();
  private final IdentityHashMap<F, Integer> indexes = new IdentityHashMap<>();
  private final BitSet spent = new BitSet();

  IndexedFaults(List<F> faults, NamedTimes namedTimes) {
    this.faults = faults;
    timetable = new Timetable(faults.stream().map(Selective::span).toList(), namedTimes, -1);
    faults.forEach(fault -> indexes.put(fault, indexes.size()));
  }

  @Override
  public boolean reaches(long time) {
    return time >= timetable.now();
  }

  @Override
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

  @Override
  public void retire(F fault) {
    int index = requireNonNull(indexes.get(fault));
    spent.set(index);
    bucketOf(index).remove(index);
  }

  private IntSortedSet bucketOf(int index) {
    return active.computeIfAbsent(faults.get(index).op(), IntAVLTreeSet::new);
  }
}
