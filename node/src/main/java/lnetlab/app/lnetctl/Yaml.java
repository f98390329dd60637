package lnetlab.app.lnetctl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.state.Id;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/** A value that a tool prints. A mapping keeps its order. */
public sealed interface Yaml {
  @Id("yaml-whole")
  record Whole(long value) implements Yaml {}

  @Id("yaml-flag")
  record Flag(boolean value) implements Yaml {}

  @Id("yaml-text")
  record Text(String value, Quoting quoting) implements Yaml {}

  /** A key with nothing after it. */
  @Id("yaml-nothing")
  record Nothing() implements Yaml {}

  @Id("yaml-sequence")
  record Sequence(List<Mapping> items) implements Yaml {}

  @Id("yaml-mapping")
  record Mapping(List<Entry> entries) implements Yaml, Body {}

  @Id("yaml-entry")
  record Entry(String key, Yaml value) {}

  /** How the real tool writes a text. */
  enum Quoting {
    NONE,
    DOUBLE,
    TAGGED
  }

  /** The value as lists, ordered maps, numbers and strings. */
  default @Nullable Object toTree() {
    if (this instanceof Mapping mapping) {
      Map<String, @Nullable Object> tree = new LinkedHashMap<>();
      mapping.entries().forEach(entry -> tree.put(entry.key(), entry.value().toTree()));
      return tree;
    } else if (this instanceof Sequence sequence) {
      return sequence.items().stream().map(Yaml::toTree).toList();
    } else if (this instanceof Whole whole) {
      return whole.value();
    } else if (this instanceof Flag flag) {
      return flag.value();
    }
    return this instanceof Text text ? text.value() : null;
  }
}
