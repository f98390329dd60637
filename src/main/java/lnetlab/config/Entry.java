package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import lnetlab.io.Names;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A key of lnetctl's YAML, with its value. NodeReleases differ in where they put a list around a
 * mapping, so either reads as the other.
 *
 * @param key in lower case
 */
record Entry(Line line, String key, Node value) {
  /** The entries of a mapping, or of all the mappings in a list. */
  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Entry item : items()) {
      if (!(item.value instanceof MappingNode mapping)) {
        throw item.line.refusal(
            Names.quote(key) + " should hold keys, each on a line of its own below it");
      }
      for (NodeTuple tuple : mapping.getValue()) {
        Entry name = at(tuple.getKeyNode(), "a key");
        entries.add(
            new Entry(name.line, name.text().toLowerCase(Locale.ROOT), tuple.getValueNode()));
      }
    }
    return entries;
  }

  /** The items of a list. Anything else is a list of one, and a blank is none. */
  List<Entry> items() {
    List<Node> nodes = value instanceof SequenceNode list ? list.getValue() : List.of(value);
    return nodes.stream().map(node -> at(node, key)).filter(item -> !item.isBlank()).toList();
  }

  /** The values of a numbered mapping, such as {@code 0: ib0}, or of a list, or the one value. */
  List<Entry> values() {
    return items().stream()
        .flatMap(
            item -> (item.value instanceof MappingNode ? item.entries() : List.of(item)).stream())
        .filter(item -> !item.isBlank())
        .toList();
  }

  Optional<Entry> find(String name) {
    List<Entry> found =
        entries().stream().filter(entry -> entry.key.equals(name) && !entry.isBlank()).toList();
    if (found.size() > 1) {
      throw found
          .get(1)
          .line
          .refusal(
              Names.quote(name)
                  + " is already on line "
                  + found.get(0).line.number()
                  + "; start each item of a list with '- '");
    }
    return found.stream().findFirst();
  }

  Entry require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                line.refusal("this entry of " + Names.quote(key) + " has no " + Names.quote(name)));
  }

  boolean isBlank() {
    return value.getTag().equals(Tag.NULL);
  }

  boolean isScalar() {
    return value instanceof ScalarNode;
  }

  String text() {
    if (value instanceof ScalarNode scalar) {
      return scalar.getValue().strip();
    }
    throw line.refusal(Names.quote(key) + " should be a single value");
  }

  <T> T as(Function<String, T> parser) {
    return line.read(() -> parser.apply(text()));
  }

  /** A number, or a flag as 1 or 0. */
  int number() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> 1;
      case "false", "no", "off" -> 0;
      default -> as(text -> Values.number(key, text));
    };
  }

  int number(int least, int most) {
    return line.read(() -> Values.within(key, number(), least, most));
  }

  private Entry at(Node node, String name) {
    Line where = new Line(line.file(), node.getStartMark().getLine() + 1);
    // lnetctl has no aliases, and they could make a small file cost as much as a huge one.
    if (node.getAnchor() != null) {
      throw where.refusal("lnetctl does not take YAML's anchors and aliases");
    }
    return new Entry(where, name, node);
  }
}
