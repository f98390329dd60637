package lnetlab.core.state;

/** Copies the values of one class. It is public only for the subclasses that are derived. */
public abstract class ClassCopy {
  private static final ByClass<ClassCopy> ALL = new ByClass<>(DerivedCopy::of);

  /** For values that never change. */
  static final ClassCopy SAME =
      new ClassCopy() {
        @Override
        public Object copy(Copier copier, Object original) {
          return original;
        }
      };

  protected ClassCopy() {}

  public abstract Object copy(Copier copier, Object original);

  static ClassCopy of(Class<?> type) {
    return ALL.get(type);
  }

  /** Each container there gets its own instance, which so learns only that place's items. */
  static ClassSwitch<ClassCopy> forOnePlace() {
    return new ClassSwitch<>(ClassCopy::atOnePlace);
  }

  static ClassCopy atOnePlace(Class<?> type) {
    return ContainerCopy.takes(type) ? new ContainerCopy(type) : of(type);
  }

  /** A shared object's parts may lead back to it, so its copy must be known before theirs. */
  protected static void remember(Copier copier, Object copy) {
    copier.remember(copy);
  }
}
