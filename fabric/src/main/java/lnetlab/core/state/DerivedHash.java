package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Derives how each class is hashed from its fields. The result is one method handle, which the JIT
 * compiles as if it had been written by hand. No class name or ordinal goes into a fact's hash.
 */
final class DerivedHash {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType STEP =
      MethodType.methodType(void.class, Hasher.class, Object.class);

  private static final ClassValue<MethodHandle> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
          try {
            return whole(type).asType(STEP);
          } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(type + " cannot be hashed", failure);
          }
        }
      };

  private DerivedHash() {}

  static void addTo(Hasher hasher, Object value) {
    try {
      HANDLES.get(value.getClass()).invokeExact(hasher, value);
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }

  private static MethodHandle whole(Class<?> type) throws ReflectiveOperationException {
    if (Constant.class.isAssignableFrom(type)) {
      return MethodHandles.empty(STEP);
    } else if (Enum.class.isAssignableFrom(type)) {
      return own("addConstant", Enum.class);
    } else if (type == String.class
        || type == Integer.class
        || type == Long.class
        || type == Boolean.class) {
      return own("addSimple", Object.class);
    } else if (!type.isRecord() && !State.class.isAssignableFrom(type)) {
      return MethodHandles.explicitCastArguments(ContainerHash.handleFor(type), STEP);
    }
    MethodHandle id =
        MethodHandles.insertArguments(
            hasher("add", long.class), 1, (long) Fields.idOf(type).hashCode());
    return Fields.inTurn(
        List.of(MethodHandles.dropArguments(id, 1, Object.class), fields(type)), STEP);
  }

  private static MethodHandle fields(Class<?> type) throws ReflectiveOperationException {
    List<MethodHandle> steps = new ArrayList<>();
    for (Field field : Fields.of(type)) {
      if (Fields.isHashed(field)) {
        MethodHandle adder = adderFor(field);
        MethodHandle getter =
            LOOKUP
                .unreflectGetter(field)
                .asType(MethodType.methodType(adder.type().parameterType(1), Object.class));
        steps.add(MethodHandles.filterArguments(adder, 1, getter));
      }
    }
    if (Summarised.class.isAssignableFrom(type)) {
      steps.add(MethodHandles.explicitCastArguments(own("addSummary", Summarised.class), STEP));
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

  private static MethodHandle adderFor(Field field) throws ReflectiveOperationException {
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
      return own("addConstant", Enum.class);
    } else if (type.isRecord()
        && Fields.of(type).stream().map(Field::getType).allMatch(DerivedHash::isLeaf)) {
      // Its type is known, so wrapping a number in a record changes no hash.
      return MethodHandles.guardWithTest(
          own("isPresent", Object.class), fields(type), MethodHandles.empty(STEP));
    } else if (isKnownPart(field)) {
      return MethodHandles.guardWithTest(
          own("isPresent", Object.class), fields(type), MethodHandles.empty(STEP));
    }
    return hasher("addWhole", Object.class);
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

  private static MethodHandle own(String name, Class<?> parameter)
      throws ReflectiveOperationException {
    return LOOKUP.unreflect(DerivedHash.class.getDeclaredMethod(name, Hasher.class, parameter));
  }

  static boolean isPresent(Hasher hasher, @Nullable Object value) {
    if (value == null) {
      hasher.addAbsent();
    }
    return value != null;
  }

  /** A constant goes by the name that users see. */
  static void addConstant(Hasher hasher, @Nullable Enum<?> constant) {
    hasher.add(constant == null ? 0 : constant.toString().hashCode());
  }

  static void addSimple(Hasher hasher, Object value) {
    hasher.add(value instanceof Long number ? number : value.hashCode());
  }

  static void addReal(Hasher hasher, double value) {
    hasher.add(Double.doubleToLongBits(value));
  }

  static void addSummary(Hasher hasher, Summarised value) {
    value.summarise(hasher);
  }

  static void addUnlessZero(Hasher hasher, long value) {
    if (value != 0) {
      hasher.add(value);
    }
  }
}
