package lnetlab.scenario.spec;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;

/**
 * A list. A lone value is a list of one.
 *
 * @param ifEmpty what to say of an empty one, or nothing if that is allowed
 * @param lone whether a list of one is also written as its value
 */
record ListForm(Form items, String ifEmpty, boolean lone) implements Form {
  @Override
  public Object read(Field field) {
    List<Object> values =
        field.items().stream()
            .<Object>flatMap(item -> Stream.ofNullable(items.read(item)))
            .toList();
    if (values.size() < field.items().size()) {
      field.place().reject();
    } else if (field.isPresent() && values.isEmpty() && !ifEmpty.isEmpty()) {
      field.place().reject(ifEmpty);
    }
    return values;
  }

  @Override
  public Object write(Object value) {
    List<Object> written = ((List<?>) value).stream().map(items::write).toList();
    if (items instanceof ListForm) {
      return written.stream().map(item -> item instanceof List ? item : List.of(item)).toList();
    }
    return lone && written.size() == 1 ? written.get(0) : written;
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    Map<String, Object> item = items.schema(definitions);
    Map<String, Object> array =
        Document.map("type", "array", "items", item, "minItems", ifEmpty.isEmpty() ? null : 1);
    return items instanceof ScalarForm ? Forms.anyOf(List.of(item, array)) : array;
  }
}
