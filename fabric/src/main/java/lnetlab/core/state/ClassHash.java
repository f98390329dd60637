package lnetlab.core.state;

import org.jspecify.annotations.Nullable;

/** Hashes the values of one class. It is public only for the subclasses that are derived. */
public abstract class ClassHash {
  private static final ByClass<ClassHash> ALL = new ByClass<>(DerivedHash::whole);

  private static final ClassHash ABSENT =
      new ClassHash() {
        @Override
        public void add(Hasher hasher, Object value) {
          hasher.addAbsent();
        }
      };

  protected ClassHash() {}

  public abstract void add(Hasher hasher, Object value);

  static ClassHash of(Class<?> type) {
    return ALL.get(type);
  }

  /** Each container there gets its own instance, which so learns only that place's items. */
  static ClassSwitch<ClassHash> forOnePlace() {
    return new ClassSwitch<>(
        ABSENT, type -> ContainerHash.takes(type) ? new ContainerHash(type) : of(type));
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
