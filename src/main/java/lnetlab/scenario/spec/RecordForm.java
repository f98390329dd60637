package lnetlab.scenario.spec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** A record as a mapping, with a key for each component. */
public final class RecordForm implements Form {
  private record Unmarked(@Key String component) {}

  private record Part(String name, Key key, Form form, Method accessor, boolean mayBeEmpty) {
    boolean isRequired() {
      return !key.required().isEmpty();
    }
  }

  private static final Key USUAL = Unmarked.class.getRecordComponents()[0].getAnnotation(Key.class);

  private final String title;
  private final Constructor<?> constructor;
  private final List<Part> parts;

  /** The parts, with those of an inline record in its place. */
  private final List<Part> keys;

  private final List<String> names;
  private final List<Part> shorthand;

  RecordForm(Class<?> type) throws NoSuchMethodException {
    RecordComponent[] components = type.getRecordComponents();
    title = words(type.getSimpleName().replaceFirst("Spec$", ""), "-");
    constructor =
        type.getConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    parts = Stream.of(components).map(RecordForm::partOf).toList();
    keys =
        parts.stream()
            .flatMap(
                part ->
                    part.key().inline()
                        ? ((RecordForm) part.form()).keys.stream()
                        : Stream.of(part))
            .toList();
    names = keys.stream().map(Part::name).toList();
    shorthand = keys.stream().filter(part -> part.key().shorthand()).toList();
  }

  private static Part partOf(RecordComponent component) {
    Key key = Objects.requireNonNullElse(component.getAnnotation(Key.class), USUAL);
    String name = key.name().isEmpty() ? words(component.getName(), "_") : key.name();
    Form form = Forms.of(component.getGenericType(), name, key);
    return new Part(
        name,
        key,
        form,
        component.getAccessor(),
        !(form instanceof ScalarForm)
            && !component.getAnnotatedType().isAnnotationPresent(Nullable.class));
  }

  private static String words(String camelCase, String joint) {
    return camelCase.replaceAll("(?<=.)(?=[A-Z])", joint).toLowerCase(Locale.ROOT);
  }

  public List<String> keys() {
    return names;
  }

  @Override
  public Object read(Field field) {
    if (!shorthand.isEmpty() && !field.isMapping()) {
      return build(field, part -> part.key().shorthand() ? field : field.get(part.name()));
    }
    return readKeys(field.allowing(names));
  }

  /** Reads its own keys from a mapping that may have others. */
  public Object readKeys(Field field) {
    return build(field, part -> field.get(part.name()));
  }

  private Object build(Field whole, Function<Part, Field> fields) {
    @Nullable Object[] values = new Object[parts.size()];
    for (int i = 0; i < values.length; i++) {
      Part part = parts.get(i);
      values[i] =
          part.key().inline()
              ? ((RecordForm) part.form()).build(whole, fields)
              : readPart(part, fields.apply(part), whole.place());
    }
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(title + " cannot be made", failure);
    }
  }

  private static @Nullable Object readPart(Part part, Field field, Place whole) {
    if (part.isRequired() && !field.isPresent()) {
      whole.lacks(part.name(), part.key().required());
    }
    Object value = field.isPresent() || part.mayBeEmpty() ? part.form().read(field) : null;
    return value == null && part.isRequired()
        ? part.form().read(new Field(field.place(), part.key().required()))
        : value;
  }

  @Override
  public Object write(Object value) {
    Map<String, Object> written = writeKeys(value);
    boolean brief =
        !shorthand.isEmpty()
            && written.size() == shorthand.size()
            && shorthand.stream().allMatch(part -> written.containsKey(part.name()))
            && Set.copyOf(written.values()).size() == 1;
    return brief ? written.values().iterator().next() : written;
  }

  /** Always gives a mapping. */
  public Map<String, Object> writeKeys(Object value) {
    Map<String, Object> written = new LinkedHashMap<>();
    for (Part part : parts) {
      Object component = componentOf(value, part);
      if (component != null && part.key().inline()) {
        written.putAll(((RecordForm) part.form()).writeKeys(component));
      } else if (component != null) {
        Object spelt = part.form().write(component);
        if (part.isRequired()
            || !part.mayBeEmpty()
            || !(spelt.equals(List.of()) || spelt.equals(Map.of()))) {
          written.put(part.name(), spelt);
        }
      }
    }
    return written;
  }

  private static @Nullable Object componentOf(Object value, Part part) {
    try {
      return part.accessor().invoke(value);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(part.name() + " cannot be written", failure);
    }
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    Map<String, Object> mapping = mappingSchema(Map.of(), definitions);
    return Forms.define(
        title + "-keys",
        shorthand.isEmpty()
            ? mapping
            : Forms.anyOf(List.of(shorthand.get(0).form().schema(definitions), mapping)),
        definitions);
  }

  /** The schema of its mapping, with some more keys in front. */
  public Map<String, Object> mappingSchema(
      Map<String, Object> first, Map<String, Object> definitions) {
    Map<String, Object> properties = new LinkedHashMap<>(first);
    for (Part part : keys) {
      Map<String, Object> schema = part.form().schema(definitions);
      properties.put(
          part.name(),
          part.key().help().isEmpty()
              ? schema
              : Document.map("description", part.key().help(), "allOf", List.of(schema)));
    }
    return mappingOf(properties, keys.stream().filter(Part::isRequired).map(Part::name).toList());
  }

  static Map<String, Object> mappingOf(Map<String, Object> properties, List<String> required) {
    return Document.map(
        "type",
        "object",
        "properties",
        properties,
        "required",
        required.isEmpty() ? null : required,
        "patternProperties",
        Map.of("^x-", Map.of()),
        "additionalProperties",
        false);
  }
}
