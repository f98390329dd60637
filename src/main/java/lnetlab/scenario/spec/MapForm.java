package lnetlab.scenario.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;

/** A mapping whose keys the file chooses. It keeps their order. */
record MapForm(Form keys, Form values) implements Form {
  @Override
  public Object read(Field field) {
    Map<Object, Object> map = new LinkedHashMap<>();
    field
        .entries()
        .forEach(
            (name, entry) -> {
              Object value = values.read(entry);
              Object key = keys.read(new Field(entry.place(), name));
              if (key != null && value != null) {
                map.put(key, value);
              }
            });
    return Collections.unmodifiableMap(map);
  }

  @Override
  public Object write(Object value) {
    Map<String, Object> written = new LinkedHashMap<>();
    ((Map<?, ?>) value)
        .forEach((key, item) -> written.put(keys.write(key).toString(), values.write(item)));
    return written;
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    return Document.map(
        "type",
        "object",
        "propertyNames",
        keys.schema(definitions),
        "additionalProperties",
        values.schema(definitions));
  }
}
