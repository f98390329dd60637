package lnetlab.kernel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import org.jspecify.annotations.Nullable;

/** Things by number, where a new one takes the lowest free number, as a slab allocator would. */
public final class Slots<T> implements State {
  private static final Object[] NO_ITEMS = new Object[0];

  private @Nullable Object[] items = NO_ITEMS;

  @NotHashed("it only shortens the search for a free number")
  private int firstFree;

  private int size;

  /** The number that the next {@link #add} will use. */
  public int nextNumber() {
    while (firstFree < items.length && items[firstFree] != null) {
      firstFree++;
    }
    return firstFree;
  }

  public void add(T item) {
    put(nextNumber(), item);
  }

  /** Replaces the item with this number, or adds it. */
  public void put(int number, T item) {
    if (number >= items.length) {
      items = Arrays.copyOf(items, Math.max(4, 2 * number));
    }
    size += items[number] == null ? 1 : 0;
    items[number] = item;
  }

  @SuppressWarnings("unchecked") // Only put() fills the array.
  public @Nullable T find(int number) {
    return number < items.length ? (T) items[number] : null;
  }

  public T get(int number) {
    return requireNonNull(find(number));
  }

  public void remove(int number) {
    items[number] = null;
    firstFree = Math.min(firstFree, number);
    size--;
  }

  public int size() {
    return size;
  }

  /** All numbers in use are below this. */
  public int limit() {
    return items.length;
  }

  public List<T> toList() {
    List<T> all = new ArrayList<>(size);
    for (int number = 0; number < items.length; number++) {
      T item = find(number);
      if (item != null) {
        all.add(item);
      }
    }
    return all;
  }
}
