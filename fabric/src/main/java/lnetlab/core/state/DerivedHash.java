package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives how each class is hashed from its fields. The result is one method handle, which the JIT
 * compiles as if it had been written by hand. No class name or ordinal goes into a fact's hash.
 */
final class DerivedHash {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType STEP =
      MethodType.methodType(void.class, Hasher.class, Object.class);

  /** Below this many levels, parts are no longer compiled into their owners. */
  private static final int MOST_LEVELS = 12;

  private static final MethodHandle GENERAL = own("addTo", Object.class);

  private static final ClassValue<MethodHandle> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
          try {
            return whole(type, 0).asType(STEP);
          } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(type + " cannot be hashed", failure);
          }
        }
      };

  /**
   * As a constant it would be inlined, and each new kind of fact would discard its callers' code.
   */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle facts = anyPresent(0);

  private DerivedHash() {}

  static void addTo(Hasher hasher, Object value) {
    try {
      HANDLES.get(value.getClass()).invokeExact(hasher, value);
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }

  static void addFact(Hasher hasher, Object fact) {
    try {
      facts.invokeExact(hasher, fact);
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }

  private static MethodHandle anyPresent(int level) {
    return level > MOST_LEVELS ? GENERAL : ClassSwitch.of(GENERAL, type -> whole(type, level));
  }

  private static MethodHandle ifPresent(MethodHandle step) {
    return MethodHandles.guardWithTest(
        own("isPresent", Object.class), step, MethodHandles.empty(STEP));
  }

  private static MethodHandle whole(Class<?> type, int level) throws ReflectiveOperationException {
    if (Constant.class.isAssignableFrom(type)) {
      return MethodHandles.empty(STEP);
    } else if (Enum.class.isAssignableFrom(type)) {
      return constant(type.isEnum() ? type : type.getSuperclass());
    } else if (type == String.class
        || type == Integer.class
        || type == Long.class
        || type == Boolean.class) {
      return own("addSimple", Object.class);
    } else if (!type.isRecord() && !State.class.isAssignableFrom(type)) {
      return MethodHandles.explicitCastArguments(
          ContainerHash.handleFor(type, () -> ifPresent(anyPresent(level + 1))), STEP);
    }
    MethodHandle id =
        MethodHandles.insertArguments(
            hasher("add", long.class), 1, (long) Fields.idOf(type).hashCode());
    return Fields.inTurn(
        List.of(MethodHandles.dropArguments(id, 1, Object.class), fields(type, level)), STEP);
  }

  private static MethodHandle fields(Class<?> type, int level) throws ReflectiveOperationException {
    List<MethodHandle> steps = new ArrayList<>();
    for (Field field : Fields.of(type)) {
      if (Fields.isHashed(field)) {
        MethodHandle adder = adderFor(field, level + 1);
        MethodHandle getter =
            LOOKUP
                .unreflectGetter(field)
                .asType(MethodType.methodType(adder.type().parameterType(1), Object.class));
        steps.add(MethodHandles.filterArguments(adder, 1, getter));
      }
    }
    if (Summarised.class.isAssignableFrom(type)) {
      MethodHandle summarise =
          MethodHandles.privateLookupIn(type, LOOKUP)
              .findVirtual(type, "summarise", MethodType.methodType(void.class, Hasher.class));
      steps.add(
          MethodHandles.permuteArguments(
              summarise.asType(MethodType.methodType(void.class, Object.class, Hasher.class)),
              STEP,
              1,
              0));
    }
    MethodHandle all = Fields.inTurn(steps, STEP);
    return Shared.class.isAssignableFrom(type)
        ? MethodHandles.guardWithTest(
            LOOKUP.findVirtual(
                Hasher.class, "enter", MethodType.methodType(boolean.class, Object.class)),
            all,
            MethodHandles.empty(STEP))
        : all;
  }

  private static MethodHandle adderFor(Field field, int level) throws ReflectiveOperationException {
    Class<?> type = field.getType();
    PointInTime time = field.getAnnotation(PointInTime.class);
    if (time != null) {
      return hasher(time.expires() ? "addExpiry" : "addTime", long.class);
    } else if (field.isAnnotationPresent(SkipsZero.class)) {
      return own("addUnlessZero", long.class);
    } else if (type == double.class) {
      return own("addReal", double.class);
    } else if (type.isPrimitive()) {
      return hasher("add", type == boolean.class ? boolean.class : long.class);
    } else if (type.isEnum()) {
      return constant(type);
    } else if (type.isRecord()
        && Fields.of(type).stream().map(Field::getType).allMatch(DerivedHash::isLeaf)) {
      // Its type is known, so wrapping a number in a record changes no hash.
      return ifPresent(fields(type, level));
    } else if (isKnownPart(field)) {
      return ifPresent(fields(type, level));
    }
    return ifPresent(anyPresent(level));
  }

  /** Every cycle passes through shared state, so a part of any other known class can be inlined. */
  private static boolean isKnownPart(Field field) {
    Class<?> type = field.getType();
    return State.class.isAssignableFrom(field.getDeclaringClass())
        && type != field.getDeclaringClass()
        && (type.isRecord()
            || (State.class.isAssignableFrom(type)
                && Modifier.isFinal(type.getModifiers())
                && !Shared.class.isAssignableFrom(type)));
  }

  private static boolean isLeaf(Class<?> type) {
    return type.isPrimitive() || type.isEnum();
  }

  private static MethodHandle hasher(String name, Class<?> parameter)
      throws ReflectiveOperationException {
    return LOOKUP
        .findVirtual(Hasher.class, name, MethodType.methodType(Hasher.class, parameter))
        .asType(MethodType.methodType(void.class, Hasher.class, parameter));
  }

  private static MethodHandle own(String name, Class<?> parameter) {
    return Fields.method(DerivedHash.class, name, Hasher.class, parameter);
  }

  static boolean isPresent(Hasher hasher, @Nullable Object value) {
    if (value == null) {
      hasher.addAbsent();
    }
    return value != null;
  }

  /** A constant goes by the name that users see. */
  private static MethodHandle constant(Class<?> type) {
    int[] names =
        Stream.of(type.getEnumConstants()).mapToInt(each -> each.toString().hashCode()).toArray();
    return Fields.method(DerivedHash.class, "addConstant", int[].class, Hasher.class, Enum.class)
        .bindTo(names);
  }

  static void addConstant(int[] names, Hasher hasher, @Nullable Enum<?> constant) {
    hasher.add(constant == null ? 0 : names[constant.ordinal()]);
  }

  static void addSimple(Hasher hasher, Object value) {
    hasher.add(value instanceof Long number ? number : value.hashCode());
  }

  static void addReal(Hasher hasher, double value) {
    hasher.add(Double.doubleToLongBits(value));
  }

  static void addUnlessZero(Hasher hasher, long value) {
    if (value != 0) {
      hasher.add(value);
    }
  }
}
