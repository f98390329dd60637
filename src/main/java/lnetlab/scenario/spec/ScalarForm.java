package lnetlab.scenario.spec;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import org.jspecify.annotations.Nullable;

/**
 * A single value.
 *
 * @param name what the schema defines it as, or nothing to spell it out at each use
 * @param parser throws an {@link IllegalArgumentException} that says what would be right
 */
public record ScalarForm(
    String name, Function<String, ?> parser, UnaryOperator<Object> writer, Map<String, Object> rule)
    implements Form {
  public static ScalarForm whole(int least, int most) {
    return new ScalarForm(
        "",
        text -> (int) Units.whole(text, least, most),
        value -> value,
        Document.map(
            "type",
            "integer",
            "minimum",
            least,
            "maximum",
            most == Integer.MAX_VALUE ? null : most));
  }

  /** One of some named things. */
  public static ScalarForm choice(String name, List<?> known, String called) {
    return new ScalarForm(
        name,
        text -> Names.parse(known, called, text),
        Names::of,
        Document.map("enum", known.stream().map(Names::of).distinct().toList()));
  }

  @Override
  public @Nullable Object read(Field field) {
    return field.parse(parser).orElse(null);
  }

  @Override
  public Object write(Object value) {
    return writer.apply(value);
  }

  @Override
  public Map<String, Object> schema(Map<String, Object> definitions) {
    return name.isEmpty() ? rule : Forms.define(name, rule, definitions);
  }
}
