package lnetlab.scenario.yaml;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file's {@code x-} keys, which mean nothing to lnetlab, and go into every form of it that is
 * written. A key stays with its mapping, and goes only where that goes.
 *
 * @param given the file as it was read
 * @param understood the same as lnetlab writes it, and so without those keys
 */
public record UserKeys(Object given, Object understood) {
  public static final UserKeys NONE = new UserKeys(Map.of(), Map.of());

  /** Two items of a list that differ in one of these are not the same thing. */
  private static final String KIND = "kind";

  public static UserKeys of(Field top, Supplier<Object> understood) {
    Object given = top.value();
    return given != null && hasAny(given)
        ? new UserKeys(given, Document.copyOf(understood.get()))
        : NONE;
  }

  static boolean isOne(Object key) {
    return key.toString().startsWith("x-");
  }

  private static boolean hasAny(Object value) {
    return value instanceof Map<?, ?> map
        ? map.entrySet().stream()
            .anyMatch(entry -> isOne(entry.getKey()) || hasAny(entry.getValue()))
        : value instanceof List<?> list && list.stream().anyMatch(UserKeys::hasAny);
  }

  /** A later form of the same value, with the keys put back. */
  Object addedTo(Object written) {
    if (!hasAny(given)) {
      return written;
    } else if (written instanceof List<?> items) {
      return addedToItems(items);
    }
    if (!(given instanceof Map<?, ?> mapping)) {
      return written;
    }
    Map<String, Object> merged = new LinkedHashMap<>();
    if (written instanceof Map) {
      merged.putAll(Document.asMap(written));
    } else {
      // A mapping whose keys all say one thing is written as just that.
      mapping.keySet().stream()
          .filter(key -> !isOne(key))
          .forEach(key -> merged.put(key.toString(), written));
      if (merged.isEmpty() || understood instanceof Map) {
        return written;
      }
    }
    Map<?, ?> known = understood instanceof Map<?, ?> map ? map : Map.of();
    Document.asMap(mapping).forEach((key, value) -> addKey(key, value, known.get(key), merged));
    return merged;
  }

  /** A node may have a name like such a key, but then lnetlab has understood it. */
  private static void addKey(
      String key, Object value, @Nullable Object understood, Map<String, Object> merged) {
    if (understood != null) {
      merged.computeIfPresent(
          key, (same, written) -> new UserKeys(value, understood).addedTo(written));
    } else if (isOne(key)) {
      merged.put(key, value);
    } else if (hasAny(value)) {
      merged.put(key, new UserKeys(value, Map.of()).addedTo(merged.getOrDefault(key, Map.of())));
    }
  }

  /** Items come, go and change. Each takes the keys of the one that it is, or is most like. */
  private List<Object> addedToItems(List<?> written) {
    List<?> originals = given instanceof List<?> list ? list : List.of(given);
    List<?> known = understood instanceof List<?> list ? list : List.of(understood);
    Map<Object, Deque<Integer>> unclaimed = new HashMap<>();
    for (int index = 0; index < Math.min(known.size(), originals.size()); index++) {
      unclaimed.computeIfAbsent(known.get(index), unused -> new ArrayDeque<>()).add(index);
    }
    List<@Nullable Integer> same = new ArrayList<>();
    written.forEach(item -> same.add(unclaimed.getOrDefault(item, new ArrayDeque<>()).poll()));
    List<Integer> changed = unclaimed.values().stream().flatMap(Deque::stream).sorted().toList();
    List<Object> merged = new ArrayList<>();
    for (Object item : written) {
      merged.add(
          Optional.ofNullable(same.get(merged.size()))
              .or(
                  () ->
                      changed.stream()
                          .filter(index -> likeness(known.get(index), item) > 0)
                          .max(Comparator.comparingLong(index -> likeness(known.get(index), item))))
              .map(index -> new UserKeys(originals.get(index), known.get(index)).addedTo(item))
              .orElse(item));
    }
    return merged;
  }

  /** How many keys two items agree on, or 0 if that is less than half or they differ in kind. */
  private static long likeness(Object original, Object written) {
    if (!(original instanceof Map<?, ?> one && written instanceof Map<?, ?> other)
        || !Objects.equals(one.get(KIND), other.get(KIND))) {
      return 0;
    }
    long agreed =
        one.entrySet().stream()
            .filter(entry -> entry.getValue().equals(other.get(entry.getKey())))
            .count();
    return agreed > 1 && 2 * agreed >= one.keySet().stream().filter(other::containsKey).count()
        ? agreed
        : 0;
  }
}
