package lnetlab.core.state;

import java.util.IdentityHashMap;
import java.util.function.Function;

/**
 * Something that is worked out once for each class. Every fact is looked up, and this is quicker
 * than a {@link ClassValue}.
 */
public final class ByClass<T> {
  private final Function<Class<?>, T> deriver;

  /** It is replaced and never changed, so that readers need no lock. */
  private volatile IdentityHashMap<Class<?>, T> known = new IdentityHashMap<>(256);

  public ByClass(Function<Class<?>, T> deriver) {
    this.deriver = deriver;
  }

  public T get(Class<?> type) {
    T value = known.get(type);
    return value != null ? value : keep(type, deriver.apply(type));
  }

  /** Deriving can initialise classes, so it stays outside the lock, and may be done twice. */
  @SuppressWarnings("unchecked") // A clone has its original's types.
  private synchronized T keep(Class<?> type, T value) {
    IdentityHashMap<Class<?>, T> more = (IdentityHashMap<Class<?>, T>) known.clone();
    more.put(type, value);
    known = more;
    return value;
  }
}
