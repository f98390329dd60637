package lnetlab.core.state;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The fields of the model's classes. */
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
        && !field.isAnnotationPresent(OnlyShown.class)
        && !Constant.class.isAssignableFrom(field.getType());
  }

  /** Whether its class is known beforehand, and leads to no cycle, as only shared state does. */
  static boolean holdsKnownState(Field field) {
    Class<?> type = field.getType();
    return State.class.isAssignableFrom(type)
        && Modifier.isFinal(type.getModifiers())
        && !Shared.class.isAssignableFrom(type)
        && type != field.getDeclaringClass();
  }

  /** The stable name of a record that has one. */
  public static String idOf(Class<?> type) {
    Id id = type.getAnnotation(Id.class);
    return id == null ? type.getName() : id.value();
  }
}
