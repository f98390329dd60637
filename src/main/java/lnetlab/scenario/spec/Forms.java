package lnetlab.scenario.spec;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import lnetlab.scenario.yaml.Origin;

/** Finds the form of a type, and reads and writes with it. */
public final class Forms {
  private static final ClassValue<Form> FORMS =
      new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
          SpeltBy own = type.getAnnotation(SpeltBy.class);
          try {
            return own == null ? new RecordForm(type) : own.value().getConstructor().newInstance();
          } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(type + " has no form", failure);
          }
        }
      };

  private Forms() {}

  /** The form of a record, or of a type that is {@link SpeltBy} one. */
  public static Form of(Class<?> type) {
    return FORMS.get(type);
  }

  public static RecordForm ofRecord(Class<?> type) {
    return (RecordForm) of(type);
  }

  static Form of(Type type, String name, Key key) {
    if (type instanceof ParameterizedType generic) {
      Type[] parts = generic.getActualTypeArguments();
      return generic.getRawType() == List.class
          ? new ListForm(
              of(parts[0], name, key),
              key.as() == Scalar.NODE ? "it names no node" : key.ifEmpty(),
              key.as() == Scalar.NODE || key.as() == Scalar.NIDS)
          : new MapForm(key.keys().formOf((Class<?>) parts[0], name, key), of(parts[1], name, key));
    }
    Class<?> plain = (Class<?>) type;
    return key.as() == Scalar.BY_TYPE
            && (plain.isRecord() || plain.isAnnotationPresent(SpeltBy.class))
        ? of(plain)
        : key.as().formOf(plain, name, key);
  }

  /** Reads a record, with stand-ins for what has a problem. */
  public static <T> T read(Class<T> type, Field field) {
    return type.cast(requireNonNull(of(type).read(field)));
  }

  /** The record that a mapping with no keys gives. */
  public static <T> T empty(Class<T> type) {
    return read(type, new Field(Origin.named("").top(), Map.of()));
  }

  /** A schema that any of these satisfies. */
  public static Map<String, Object> anyOf(List<Map<String, Object>> schemas) {
    return Document.map("anyOf", schemas);
  }

  /** Defines a schema under a name, and gives the reference to it. */
  public static Map<String, Object> define(
      String name, Map<String, Object> schema, Map<String, Object> definitions) {
    definitions.put(name, schema);
    return Document.map("$ref", "#/definitions/" + name);
  }
}
