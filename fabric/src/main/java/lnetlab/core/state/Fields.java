package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The fields of the model's classes, and handles to reach them quickly. */
public final class Fields {
  private Fields() {}

  /** The instance fields, in the order in which they are declared. */
  public static List<Field> of(Class<?> type) {
    if (!type.isRecord()
        && !(State.class.isAssignableFrom(type) && type.getSuperclass() == Object.class)) {
      throw new IllegalArgumentException(type + " is neither a record nor a plain State");
    }
    List<Field> fields = new ArrayList<>(List.of(type.getDeclaredFields()));
    fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
    if (type.isRecord()) {
      // Digests depend on this order, and Java promises it only for components.
      List<String> names =
          Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList();
      fields.sort(Comparator.comparingInt(field -> names.indexOf(field.getName())));
    }
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }

  /** Whether the field's value counts as it is, when states are compared. */
  public static boolean isHashed(Field field) {
    return !field.isAnnotationPresent(NotHashed.class)
        && !field.isAnnotationPresent(Cache.class)
        && !Constant.class.isAssignableFrom(field.getType());
  }

  /** The stable name of a record that has one. */
  public static String idOf(Class<?> type) {
    Id id = type.getAnnotation(Id.class);
    return id == null ? type.getName() : id.value();
  }

  /** A handle for a method of this package. */
  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().unreflect(owner.getDeclaredMethod(name, parameters));
    } catch (ReflectiveOperationException failure) {
      throw new IllegalArgumentException(failure);
    }
  }

  /** One handle that calls these in turn, with the same arguments. It nests as little as it can. */
  static MethodHandle inTurn(List<MethodHandle> steps, MethodType type) {
    if (steps.size() < 2) {
      return steps.isEmpty() ? MethodHandles.empty(type) : steps.get(0).asType(type);
    }
    int half = steps.size() / 2;
    return MethodHandles.foldArguments(
        inTurn(steps.subList(half, steps.size()), type), inTurn(steps.subList(0, half), type));
  }

  /** A method handle declares that it throws anything, but ours throw nothing checked. */
  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException fault ? fault : new IllegalStateException(failure);
  }
}
