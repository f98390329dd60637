package lnetlab.scenario.yaml;

import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Writes a tree as people write scenarios: one line for each node, operation, fault and step. */
final class YamlWriter {
  private static final Resolver RESOLVER = new Resolver();

  private YamlWriter() {}

  static String write(Map<String, Object> root) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    StringWriter text = new StringWriter();
    new Yaml(options).serialize(node(root, 0), text);
    return text.toString();
  }

  private static Node node(Object value, int depth) {
    if (value instanceof Map<?, ?> map) {
      List<NodeTuple> entries =
          map.entrySet().stream()
              .map(
                  entry ->
                      new NodeTuple(node(entry.getKey(), depth), node(entry.getValue(), depth + 1)))
              .toList();
      return new MappingNode(
          Tag.MAP,
          entries,
          style(
              depth == 0
                  || holdsRows(map.values())
                  || (depth == 1 && map.values().stream().anyMatch(Map.class::isInstance))));
    }
    if (value instanceof List<?> list) {
      return new SequenceNode(
          Tag.SEQ,
          list.stream().map(item -> node(item, depth + 1)).toList(),
          style(holdsRows(List.of(list))));
    }
    // Numbers and flags go unquoted, since they are read back as text anyway.
    Tag tag = RESOLVER.resolve(NodeId.scalar, value.toString(), true);
    boolean plain = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT) || tag.equals(Tag.BOOL);
    return new ScalarNode(
        plain ? tag : Tag.STR, value.toString(), null, null, DumperOptions.ScalarStyle.PLAIN);
  }

  /** Whether a list of mappings is somewhere inside. */
  private static boolean holdsRows(Collection<?> values) {
    return values.stream()
        .anyMatch(
            value ->
                value instanceof List<?> list
                    ? list.stream().anyMatch(Map.class::isInstance)
                    : value instanceof Map<?, ?> map && holdsRows(map.values()));
  }

  private static DumperOptions.FlowStyle style(boolean block) {
    return block ? DumperOptions.FlowStyle.BLOCK : DumperOptions.FlowStyle.FLOW;
  }
}
