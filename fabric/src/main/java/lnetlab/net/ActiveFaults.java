package lnetlab.net;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.time.NamedTimes;

/** Finds the faults that are active and select an operation. */
public interface ActiveFaults<F extends Selective> {
  /** Up to this many are asked one by one. A search would build an index for every state. */
  int FEW = 4;

  /** The faults are in the order of the file. */
  static <F extends Selective> ActiveFaults<F> among(List<F> faults, NamedTimes namedTimes) {
    return faults.size() > FEW ? new IndexedFaults<>(faults, namedTimes) : new Few<>(faults);
  }

  /** Those faults, in the order of the file. */
  List<F> selecting(OpId op, long now, NamedTimes namedTimes);

  /** Whether it can answer for this time. A run goes back only when it abandons a trigger. */
  default boolean reaches(long time) {
    return true;
  }

  /** May leave out a fault that has used up its {@code count} or passed its {@code nth}. */
  default void retire(F fault) {}

  /** Asks each fault in turn. */
  record Few<F extends Selective>(List<F> faults) implements ActiveFaults<F> {
    @Override
    public List<F> selecting(OpId op, long now, NamedTimes namedTimes) {
      List<F> found = new ArrayList<>();
      for (F fault : faults) {
        if (fault.op().selects(op) && fault.span().activeAt(now, namedTimes)) {
          found.add(fault);
        }
      }
      return found;
    }
  }
}
