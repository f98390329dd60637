package lnetlab.scenario.spec;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import lnetlab.core.time.Time;
import lnetlab.io.Units;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.yaml.Field;
import org.jspecify.annotations.Nullable;

/** A time, or an event in the life of an operation. */
@SpeltBy(When.Spelling.class)
public sealed interface When {
  /**
   * A fixed time.
   *
   * @param relative whether it is spelt like {@code +10s}, which a live cluster counts from now
   */
  record At(long time, boolean relative) implements When {}

  /** Some time after the first such event. */
  record After(
      @Key(required = "first") String op,
      @Key(required = "posted") OpEvent event,
      @Key(as = Scalar.DURATION) @Nullable Long plus)
      implements When {}

  static When at(long time) {
    return new At(time, false);
  }

  /** The time if it is fixed, never if it is a trigger, and the default if there is neither. */
  static long fixed(@Nullable When when, long otherwise) {
    return when == null ? otherwise : when instanceof At at ? at.time() : Time.NEVER;
  }

  /** The same, with the operation that it names under another name. */
  default When renaming(UnaryOperator<String> names) {
    return this instanceof After after
        ? new After(names.apply(after.op()), after.event(), after.plus())
        : this;
  }

  /** A duration, or a mapping. */
  final class Spelling implements Form {
    @Override
    public @Nullable Object read(Field field) {
      return field.isMapping()
          ? Forms.read(After.class, field)
          : field.parse(text -> new At(Units.duration(text), text.startsWith("+"))).orElse(null);
    }

    @Override
    public Object write(Object value) {
      return value instanceof At at
          ? (at.relative() ? "+" : "") + Time.format(at.time())
          : Forms.of(After.class).write(value);
    }

    @Override
    public Map<String, Object> schema(Map<String, Object> definitions) {
      return Forms.define(
          "when",
          Forms.anyOf(
              List.of(
                  Scalar.DURATION.form().schema(definitions),
                  Forms.of(After.class).schema(definitions))),
          definitions);
    }
  }
}
