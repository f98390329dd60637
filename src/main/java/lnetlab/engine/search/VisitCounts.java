package lnetlab.engine.search;

import java.util.HashMap;
import java.util.Map;
import lnetlab.core.address.OpId;
import lnetlab.net.Stage;
import org.jspecify.annotations.Nullable;

/** How often packets and threads have passed each place. */
final class VisitCounts {
  /** With no operation, it stands for those of all. */
  private record Place(Object what, int from, int to, @Nullable Stage stage, OpId op) {}

  private final Map<Place, Integer> counts = new HashMap<>();

  /** Counts a pass, and gives its number as the {@code nth} of a fault would count it. */
  int pass(Object what, int from, int to, @Nullable Stage stage, OpId op) {
    int ofAll = counts.merge(new Place(what, from, to, stage, OpId.NONE), 1, Integer::sum);
    return op.isNone()
        ? ofAll
        : counts.merge(new Place(what, from, to, stage, op), 1, Integer::sum);
  }

  VisitCounts copy() {
    VisitCounts copy = new VisitCounts();
    copy.counts.putAll(counts);
    return copy;
  }
}
