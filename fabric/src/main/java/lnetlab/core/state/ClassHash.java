package lnetlab.core.state;

import org.jspecify.annotations.Nullable;

/** Hashes the values of one class. It is public only for the subclasses that are derived. */
public abstract class ClassHash {
  private static final ByClass<ClassHash> ALL = new ByClass<>(DerivedHash::whole);

  protected ClassHash() {}

  public abstract void add(Hasher hasher, Object value);

  public static ClassHash of(Class<?> type) {
    return ALL.get(type);
  }

  /** Each container there gets its own instance, which so learns only that place's items. */
  static ClassSwitch<ClassHash> forOnePlace() {
    return new ClassSwitch<>(
        type -> ContainerHash.takes(type) ? new ContainerHash(type) : of(type));
  }

  protected static void addAbsent(Hasher hasher) {
    hasher.addAbsent();
  }

  /** Begins on a record or a state, and tells whether its fields must follow. */
  protected static boolean begin(
      Hasher hasher, @Nullable Object value, boolean named, long id, boolean shared) {
    if (value == null) {
      hasher.addAbsent();
      return false;
    }
    if (named) {
      hasher.add(id);
    }
    return !shared || hasher.enter(value);
  }
}
