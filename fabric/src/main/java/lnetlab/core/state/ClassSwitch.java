package lnetlab.core.state;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Picks something by the class of a value, at one place such as a field. A place sees few classes
 * in practice, and comparing with those is quicker than a lookup. It is public only for derived
 * code.
 */
public final class ClassSwitch<T> {
  private static final class Case<T> {
    final Class<?> type;
    final T choice;
    @Nullable Case<T> next;

    Case(Class<?> type, T choice) {
      this.type = type;
      this.choice = choice;
    }
  }

  private final Function<Class<?>, T> deriver;
  private @Nullable Case<T> first;

  ClassSwitch(Function<Class<?>, T> deriver) {
    this.deriver = deriver;
  }

  public T of(Object value) {
    Case<T> usual = first;
    return usual != null && usual.type == value.getClass() ? usual.choice : find(value.getClass());
  }

  /** It is apart, so that the rest is small enough to be inlined everywhere. */
  private T find(Class<?> type) {
    for (Case<T> each = first; each != null; each = each.next) {
      if (each.type == type) {
        return each.choice;
      }
    }
    return append(new Case<>(type, deriver.apply(type)));
  }

  /** Readers take no lock. One that misses a new case adds it again, which does no harm. */
  private synchronized T append(Case<T> added) {
    Case<T> last = first;
    while (last != null && last.next != null) {
      last = last.next;
    }
    if (last == null) {
      first = added;
    } else {
      last.next = added;
    }
    return added.choice;
  }
}
