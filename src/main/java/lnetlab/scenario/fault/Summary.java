package lnetlab.scenario.fault;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/** Puts together a few words about a fault, and leaves out the keys that it does not have. */
final class Summary {
  private final StringBuilder text;

  Summary(Fault fault) {
    text = new StringBuilder(Names.of(fault.kind()));
  }

  static String wordsOf(@Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().map(Object::toString).collect(Collectors.joining(", "))
        : value instanceof Enum ? Names.of(value) : Objects.toString(value, "");
  }

  Summary add(String lead, @Nullable Object value) {
    String words = wordsOf(value);
    text.append(words.isEmpty() ? "" : lead + words);
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
