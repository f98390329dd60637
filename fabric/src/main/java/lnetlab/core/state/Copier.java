package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Copies {@link State} so that no change to the copy shows in the original. How is derived from
 * each class's fields. Records never change, and neither do the arrays in them.
 */
public final class Copier {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType COPY =
      MethodType.methodType(Object.class, Copier.class, Object.class);
  private static final MethodType MEND =
      MethodType.methodType(void.class, Object.class, Copier.class);

  /** Below this many levels, parts are no longer compiled into their owners. */
  private static final int MOST_LEVELS = 12;

  private static final MethodHandle SAME =
      MethodHandles.dropArguments(MethodHandles.identity(Object.class), 0, Copier.class);

  private static final ClassValue<MethodHandle> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
          try {
            return handleFor(type, 0).asType(COPY);
          } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(type + " cannot be copied", failure);
          }
        }
      };

  private final Visited visited = new Visited();
  private final List<Object> copies = new ArrayList<>();

  /** Forgets the shared objects that it has copied, to start on another state. */
  public Copier afresh() {
    visited.clear();
    copies.clear();
    return this;
  }

  @SuppressWarnings("unchecked") // A clone has its original's class.
  public <T extends State> T copy(T original) {
    return (T) copyAny(original);
  }

  private static MethodHandle handleFor(Class<?> type, int level)
      throws ReflectiveOperationException {
    if (type == CopyOnWrite.class) {
      return own("share");
    } else if (State.class.isAssignableFrom(type)) {
      return handleForState(type, level);
    }
    MethodHandle container = ContainerCopy.handleFor(type, () -> any(level + 1));
    if (container != null) {
      return container;
    }
    // Any list but an ArrayList is taken to be an unmodifiable one of records.
    if (isValue(type) || List.class.isAssignableFrom(type)) {
      return SAME;
    }
    throw new IllegalArgumentException(type + " is not a record, a State or a container");
  }

  private static MethodHandle any(int level) {
    MethodHandle general = own("copyAny");
    return MethodHandles.guardWithTest(
        MethodHandles.dropArguments(
            Fields.method(Objects.class, "isNull", Object.class), 0, Copier.class),
        SAME,
        level > MOST_LEVELS ? general : ClassSwitch.of(general, type -> handleFor(type, level)));
  }

  /** It makes a shallow copy, and then gives that its own parts. */
  private static MethodHandle handleForState(Class<?> type, int level)
      throws ReflectiveOperationException {
    boolean shared = Shared.class.isAssignableFrom(type);
    List<MethodHandle> steps = new ArrayList<>();
    if (shared) {
      steps.add(LOOKUP.findStatic(Copier.class, "remember", MEND));
    }
    for (Field field : Fields.of(type)) {
      if (field.isAnnotationPresent(Cache.class) || !isValue(field.getType())) {
        steps.add(replacing(field, level + 1));
      }
    }
    MethodHandle shallow =
        MethodHandles.privateLookupIn(type, LOOKUP)
            .findVirtual(type, "clone", MethodType.methodType(Object.class))
            .asType(MethodType.methodType(Object.class, Object.class));
    MethodHandle mended =
        MethodHandles.foldArguments(
            MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Copier.class),
            Fields.inTurn(steps, MEND));
    MethodHandle fresh =
        MethodHandles.filterArguments(
            MethodHandles.permuteArguments(mended, COPY, 1, 0), 1, shallow);
    return shared
        ? MethodHandles.guardWithTest(
            LOOKUP.findVirtual(
                Copier.class, "isNew", MethodType.methodType(boolean.class, Object.class)),
            fresh,
            own("copyMadeOf"))
        : fresh;
  }

  private static MethodHandle replacing(Field field, int level)
      throws ReflectiveOperationException {
    MethodHandle setter =
        MethodHandles.explicitCastArguments(
            LOOKUP.unreflectSetter(field),
            MethodType.methodType(void.class, Object.class, Object.class));
    if (field.isAnnotationPresent(Cache.class)) {
      return MethodHandles.dropArguments(
          MethodHandles.insertArguments(setter, 1, (Object) null), 1, Copier.class);
    }
    MethodHandle part =
        MethodHandles.filterArguments(
            any(level),
            1,
            LOOKUP
                .unreflectGetter(field)
                .asType(MethodType.methodType(Object.class, Object.class)));
    return MethodHandles.permuteArguments(
        MethodHandles.collectArguments(setter, 1, part), MEND, 0, 1, 0);
  }

  private static MethodHandle own(String name) {
    return Fields.method(Copier.class, name, Object.class);
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || type.isRecord()
        || type == String.class
        || Enum.class.isAssignableFrom(type)
        || Number.class.isAssignableFrom(type)
        || Constant.class.isAssignableFrom(type);
  }

  Object share(Object holder) {
    return ((CopyOnWrite<?>) holder).share(this);
  }

  boolean isNew(Object shared) {
    return visited.visit(shared) < 0;
  }

  static void remember(Object copy, Copier copier) {
    copier.copies.add(copy);
  }

  Object copyMadeOf(Object shared) {
    return copies.get(visited.visit(shared));
  }

  Object copyAny(Object value) {
    try {
      return HANDLES.get(value.getClass()).invokeExact(this, value);
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }
}
