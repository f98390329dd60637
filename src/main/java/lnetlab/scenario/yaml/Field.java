package lnetlab.scenario.yaml;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Document} has at one place, before it has a type.
 *
 * @param value a map, a list or text, or null if there is nothing
 */
public record Field(Place place, @Nullable Object value) {
  /** What a key with nothing after it holds. */
  static final String BLANK = "";

  public boolean isPresent() {
    return value != null;
  }

  public boolean isMapping() {
    return value instanceof Map;
  }

  public boolean isList() {
    return value instanceof List;
  }

  public Field get(String key) {
    return new Field(place.get(key), value instanceof Map<?, ?> map ? map.get(key) : null);
  }

  /** Checks that this is a mapping, or nothing, with no keys but these. */
  public Field allowing(Collection<String> keys) {
    for (String key : entries().keySet()) {
      // A key that starts with x- is a place to put anchors.
      if (!keys.contains(key) && !UserKeys.isOne(key) && !place.isFull()) {
        place.problem(place.get(key), Names.unknown("key", key, keys));
      }
    }
    return this;
  }

  public Map<String, Field> entries() {
    Map<String, Field> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.keySet().forEach(key -> entries.put(key.toString(), get(key.toString())));
    } else if (value != null && !value.equals(BLANK)) {
      place.reject("expected keys and values, like {key: value}");
    }
    return entries;
  }

  /** The items of a list. A lone value is a list of one. */
  public List<Field> items() {
    if (value instanceof List<?> list) {
      return IntStream.range(0, list.size())
          .mapToObj(i -> new Field(place.item(list, i), list.get(i)))
          .toList();
    }
    return value == null || value.equals(BLANK) ? List.of() : List.of(this);
  }

  /** Reads the text with a parser that throws {@link IllegalArgumentException} at bad text. */
  public <T> Optional<T> parse(Function<String, T> parser) {
    if (value instanceof String text) {
      try {
        return Optional.of(parser.apply(text));
      } catch (IllegalArgumentException bad) {
        place.reject(
            text.equals(BLANK)
                ? "it has no value; give one, or leave the key out"
                : String.valueOf(bad.getMessage()));
      }
    } else if (value != null) {
      place.reject("expected a single value, not a " + (isList() ? "list" : "mapping"));
    }
    return Optional.empty();
  }
}
