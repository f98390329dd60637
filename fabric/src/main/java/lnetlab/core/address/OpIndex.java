package lnetlab.core.address;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Things by the operations that they select. A lookup costs the same however many there are. */
public final class OpIndex<T> {
  private final Map<OpSelector, T> bySelector = new HashMap<>();

  /** By first stream, the length of each range of several streams. Such ranges never overlap. */
  private final TreeMap<Integer, Integer> ranges = new TreeMap<>();

  public T computeIfAbsent(OpSelector selector, Supplier<T> maker) {
    if (selector.streams() > 1 && !selector.equals(OpSelector.ANY)) {
      ranges.put(selector.firstStream(), selector.streams());
    }
    return bySelector.computeIfAbsent(selector, unused -> maker.get());
  }

  /** Gives each thing whose selector selects the operation. */
  public void forEachSelecting(OpId op, Consumer<T> action) {
    visit(OpSelector.ANY, action);
    visitRange(op.stream(), 1, op, action);
    Map.Entry<Integer, Integer> range = ranges.floorEntry(op.stream());
    if (range != null && op.stream() - range.getKey() < range.getValue()) {
      visitRange(range.getKey(), range.getValue(), op, action);
    }
  }

  private void visitRange(int first, int streams, OpId op, Consumer<T> action) {
    visit(new OpSelector(first, streams, 0), action);
    visit(new OpSelector(first, streams, op.ordinal()), action);
  }

  private void visit(OpSelector selector, Consumer<T> action) {
    T found = bySelector.get(selector);
    if (found != null) {
      action.accept(found);
    }
  }
}
