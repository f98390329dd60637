package lnetlab.core.state;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Picks something by the class of a value, at one place such as a field. A place sees few classes
 * in practice, and comparing with those is several times quicker than a lookup.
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

  private final T forNull;
  private final Function<Class<?>, T> deriver;
  private @Nullable Case<T> first;

  public ClassSwitch(T forNull, Function<Class<?>, T> deriver) {
    this.forNull = forNull;
    this.deriver = deriver;
  }

  public T of(@Nullable Object value) {
    if (value == null) {
      return forNull;
    }
    Class<?> type = value.getClass();
    for (Case<T> each = first; each != null; each = each.next) {
      if (each.type == type) {
        return each.choice;
      }
    }
    return learn(type);
  }

  /** Threads that race here can lose a case or add it twice, which only costs them time. */
  private T learn(Class<?> type) {
    Case<T> added = new Case<>(type, deriver.apply(type));
    Case<T> last = first;
    if (last == null) {
      first = added;
      return added.choice;
    }
    while (last.next != null) {
      last = last.next;
    }
    last.next = added;
    return added.choice;
  }
}
