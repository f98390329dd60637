package lnetlab.core.state;

import java.util.IdentityHashMap;

/** Numbers objects by identity. A scan is faster than a table while they are few. */
final class Visited {
  private static final int MOST_SCANNED = 16;

  private final Object[] first = new Object[MOST_SCANNED];
  private final IdentityHashMap<Object, Integer> others = new IdentityHashMap<>(2);
  private int size;

  /** The object's number, or -1 if it is new, in which case it takes the next one. */
  int visit(Object object) {
    for (int i = Math.min(size, MOST_SCANNED) - 1; i >= 0; i--) {
      if (first[i] == object) {
        return i;
      }
    }
    if (size < MOST_SCANNED) {
      first[size++] = object;
      return -1;
    }
    int number = others.getOrDefault(object, -1);
    if (number < 0) {
      others.put(object, size++);
    }
    return number;
  }

  void clear() {
    if (size > MOST_SCANNED) {
      others.clear();
    }
    size = 0;
  }
}
