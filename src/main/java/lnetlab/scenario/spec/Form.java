package lnetlab.scenario.spec;

import java.util.Map;
import lnetlab.scenario.yaml.Field;
import org.jspecify.annotations.Nullable;

/** How the values of one type are spelt in a file. */
public interface Form {
  /** After a problem, which it notes, it gives a stand-in or null. */
  @Nullable Object read(Field field);

  /** Gives maps, lists and things whose text is their spelling. */
  Object write(Object value);

  /** Its JSON Schema. What that refers to goes into the definitions. */
  Map<String, Object> schema(Map<String, Object> definitions);
}
