package lnetlab.scenario.yaml;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/**
 * A YAML or JSON file as a tree of maps, lists and strings, with the line of each value. It is
 * immutable. Programs work on the records that are read from it, and only {@code --set} on the
 * tree.
 */
public final class Document {
  private final Origin origin;
  private final Map<String, Object> root;
  private final List<String> flaws;

  Document(Origin origin, Map<String, Object> root, List<String> flaws) {
    this.origin = origin;
    this.root = root;
    this.flaws = flaws;
  }

  public static Document read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return YamlReader.read(file.toString(), in.readNBytes(YamlReader.MAX_BYTES + 1));
    } catch (IOException failure) {
      throw BadInput.unreadable(file.toString(), failure);
    }
  }

  public static Document parse(String source, String text) {
    return YamlReader.read(source, text.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * A document from a tree made in code, with the user's own keys of its origin. Values other than
   * maps and lists become their text.
   */
  public static Document of(Origin origin, Map<String, ?> tree) {
    return new Document(origin, asMap(copyOf(origin.userKeys().addedTo(copyOf(tree)))), List.of());
  }

  /** A map that keeps its order, from keys and values in turn. A null value is left out. */
  public static Map<String, Object> map(@Nullable Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object value = keysAndValues[i + 1];
      if (value != null) {
        map.put(String.valueOf(keysAndValues[i]), value);
      }
    }
    return map;
  }

  @SuppressWarnings("unchecked") // Every map in a tree has this type.
  public static Map<String, Object> asMap(Object value) {
    return (Map<String, Object>) value;
  }

  @SuppressWarnings("unchecked") // Every list in a tree has this type.
  private static List<Object> asList(Object value) {
    return (List<Object>) value;
  }

  public String source() {
    return origin.name();
  }

  /** A copy of the tree. */
  public Map<String, Object> tree() {
    return asMap(copyOf(root));
  }

  public Document edit(Consumer<Map<String, Object>> change) {
    Map<String, Object> copy = tree();
    change.accept(copy);
    return new Document(origin, asMap(copyOf(copy)), flaws);
  }

  /**
   * Applies {@code PATH=VALUE}. A list's items go by their number, from 0, or by their id. With no
   * value, the part is removed.
   */
  public Document set(String assignment) {
    String option = "--set " + Names.quote(assignment);
    int equals = assignment.indexOf('=');
    if (equals <= 0) {
      throw new BadInput(option + ": write PATH=VALUE, as in fabric.latency=5us");
    }
    Object given = parse(option, "value: " + assignment.substring(equals + 1)).root.get("value");
    Object value = "".equals(given) ? null : given;
    String[] steps = stepsOf(assignment.substring(0, equals).strip());
    if (steps.length > YamlReader.MAX_DEPTH) {
      throw new BadInput(option + ": the path is deeper than " + YamlReader.MAX_DEPTH);
    }
    Map<String, Object> copy = tree();
    String path = assign(copy, "", List.of(steps), value, option);
    Map<String, String> moved = new HashMap<>(origin.places());
    moved.keySet().removeIf(known -> known.startsWith(path + "."));
    moved.put(path, option);
    for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
      moved.putIfAbsent(path.substring(0, dot), option);
    }
    return new Document(new Origin(origin.name(), moved, origin.userKeys()), copy, flaws);
  }

  /** Brackets hold an index or an id, unless they make the name of a node list. */
  private static String[] stepsOf(String path) {
    return path.replaceAll("\\[(?!\\d+[-,][\\d,/-]+])([^\\]]*)]", ".$1").split("\\.", -1);
  }

  private static String assign(
      Object parent, String parentPath, List<String> steps, @Nullable Object value, String option) {
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    if (parent instanceof Map) {
      Map<String, Object> map = asMap(parent);
      if (!rest.isEmpty()) {
        return assign(
            map.computeIfAbsent(step, unused -> map()),
            Origin.join(parentPath, step),
            rest,
            value,
            option);
      }
      map.compute(step, (key, old) -> value);
      return Origin.join(parentPath, step);
    }
    int index = parent instanceof List ? indexOf(asList(parent), step) : -1;
    if (index < 0) {
      throw new BadInput(option + ": " + parentPath + " has no part " + Names.quote(step));
    }
    String path = Origin.join(parentPath, Integer.toString(index));
    if (!rest.isEmpty()) {
      return assign(asList(parent).get(index), path, rest, value, option);
    }
    if (value == null) {
      asList(parent).remove(index);
    } else {
      asList(parent).set(index, value);
    }
    return path;
  }

  private static int indexOf(List<Object> items, String step) {
    return IntStream.range(0, items.size())
        .filter(
            i ->
                step.equals(Integer.toString(i))
                    || (items.get(i) instanceof Map<?, ?> item && step.equals(item.get("id"))))
        .findFirst()
        .orElse(-1);
  }

  /** The whole document for reading. Its problems start with those of the file's syntax. */
  public Field open() {
    return new Field(Place.topOf(origin, flaws), root);
  }

  public String toYaml() {
    return YamlWriter.write(root);
  }

  static Object copyOf(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key.toString(), copyOf(item)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Document::copyOf).collect(Collectors.toCollection(ArrayList::new));
    }
    return value.toString();
  }
}
