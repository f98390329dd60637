package lnetlab.scenario.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.Units;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Turns bytes into a {@link Document}. Scalars stay text, so {@code 2.16} and {@code 0xF10D} mean
 * the same quoted or not, and YAML's tags build no objects.
 */
public final class YamlReader {
  static final int MAX_BYTES = 4 << 20;
  static final int MAX_DEPTH = 32;

  private static final int MAX_LINE = 1 << 20;
  private static final int MAX_ALIASES = 10_000;
  private static final int MAX_VALUES = 500_000;

  private final String source;
  private final Map<String, String> places = new HashMap<>();
  private final List<String> flaws = new ArrayList<>();
  private int values;

  private YamlReader(String source) {
    this.source = source;
  }

  static Document read(String source, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new BadInput(
          source
              + ": it is larger than the limit of "
              + Units.formatSize(MAX_BYTES)
              + "; use count and groups in place of long lists");
    }
    YamlReader reader = new YamlReader(source);
    Node top = reader.compose(decode(source, bytes), Yaml::compose);
    if (!(top instanceof MappingNode mapping)) {
      throw new BadInput(
          source
              + ":1: "
              + (top == null ? "it is empty" : "it is not a mapping")
              + "; a scenario starts with keys such as nodes:");
    }
    reader.places.put("", reader.placeOf(top));
    return new Document(
        new Origin(source, reader.places, UserKeys.NONE),
        reader.convertMapping(mapping, "", 0),
        reader.flaws);
  }

  /**
   * The documents of another program's YAML, as it is written: keys may repeat, and all is text.
   */
  public static List<Node> documents(String source, String text) {
    List<Node> documents = new ArrayList<>();
    new YamlReader(source)
        .compose(
            text,
            (yaml, reader) -> {
              yaml.composeAll(reader).forEach(documents::add);
              return null;
            });
    return documents;
  }

  /** The text of a file as people save or paste it. */
  public static String decode(String source, byte[] bytes) {
    CharBuffer text = CharBuffer.wrap(new char[bytes.length + 2]);
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      for (int read = 0;
          read >= 0;
          read = reader.read(text.array(), text.position(), text.remaining())) {
        text.position(text.position() + read);
      }
    } catch (IOException notText) {
      throw new BadInput(
          source
              + ":"
              + lineAfter(text.clear().chars())
              + ": this is not UTF-8 text; save the file as UTF-8");
    }
    // Text that is pasted from a ticket or a page brings code fences and no-break spaces along.
    return text.flip()
        .toString()
        .replaceFirst("^\uFEFF+", "")
        .replaceAll("(?m)^```\\w*", "")
        .replace('\u00A0', ' ');
  }

  private @Nullable Node compose(String text, BiFunction<Yaml, Reader, @Nullable Node> parser) {
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      // The parser takes quadratic time over one huge scalar.
      if (line.length() > MAX_LINE) {
        throw new BadInput(
            source
                + ":"
                + number
                + ": the line is longer than the limit of "
                + MAX_LINE
                + " characters");
      }
    }
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    // JSON may be indented with tabs, which YAML refuses. Inside a JSON string a tab is escaped.
    String yaml = text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
    try {
      return parser.apply(new Yaml(options), new StringReader(yaml));
    } catch (MarkedYAMLException failure) {
      throw new BadInput(explain(failure));
    } catch (ReaderException failure) {
      throw new BadInput(
          source
              + ":"
              + lineAfter(yaml.codePoints().takeWhile(c -> c != failure.getCodePoint()))
              + ": "
              + String.format(
                  Locale.ROOT,
                  "the character U+%04X is not allowed in YAML",
                  failure.getCodePoint()));
    } catch (YAMLException | IllegalArgumentException failure) {
      throw new BadInput(
          source
              + ": the YAML cannot be read: "
              + Names.printable(String.valueOf(failure.getMessage())));
    }
  }

  private String explain(MarkedYAMLException failure) {
    Mark opened = failure.getContextMark();
    Mark mark = failure.getProblemMark() != null ? failure.getProblemMark() : opened;
    String context =
        opened == null
            ? ""
            : " (" + failure.getContext() + " from line " + (opened.getLine() + 1) + ")";
    return source
        + (mark == null ? "" : ":" + (mark.getLine() + 1))
        + ": bad YAML: "
        + Names.printable(failure.getProblem() + context)
        + (String.valueOf(failure.getContext()).contains("flow")
                && String.valueOf(failure.getProblem()).endsWith("[")
            ? "; inside [...] or {...}, put a list like 'cn[1-4]' in quotes"
            : "");
  }

  private static long lineAfter(IntStream characters) {
    return characters.filter(c -> c == '\n').count() + 1;
  }

  private @Nullable Object convert(Node node, String path, int depth) {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      throw new BadInput(
          placeOf(node)
              + ": with its aliases expanded, the file passes the limit of "
              + (depth > MAX_DEPTH ? MAX_DEPTH + " levels" : MAX_VALUES + " values"));
    }
    if (node instanceof MappingNode mapping) {
      return convertMapping(mapping, path, depth);
    }
    if (node instanceof SequenceNode sequence) {
      List<Object> items = new ArrayList<>();
      for (Node item : sequence.getValue()) {
        String itemPath = Origin.join(path, Integer.toString(items.size()));
        places.put(itemPath, placeOf(item));
        Object value = convert(item, itemPath, depth + 1);
        if (value != null) {
          items.add(value);
        }
      }
      return items;
    }
    return node.getTag().equals(Tag.NULL) ? null : ((ScalarNode) node).getValue();
  }

  private Map<String, Object> convertMapping(MappingNode mapping, String path, int depth) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        merge(entry.getValueNode(), map, path, depth);
      }
    }
    Map<String, Node> seen = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key) || key.getValue().length() > 200) {
        flaws.add(placeOf(entry.getKeyNode()) + ": a key must be a short, plain name");
      } else if (seen.containsKey(key.getValue())) {
        flaws.add(
            placeOf(key)
                + ": duplicate key "
                + Names.quote(key.getValue())
                + "; it is already on line "
                + (seen.get(key.getValue()).getStartMark().getLine() + 1));
      } else if (!key.getTag().equals(Tag.MERGE)) {
        seen.put(key.getValue(), key);
        String keyPath = Origin.join(path, key.getValue());
        places.put(keyPath, placeOf(key));
        Object value = convert(entry.getValueNode(), keyPath, depth + 1);
        map.put(key.getValue(), value == null ? Field.BLANK : value);
      }
    }
    return map;
  }

  private void merge(Node node, Map<String, Object> into, String path, int depth) {
    for (Node part : node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node)) {
      if (convert(part, path, depth + 1) instanceof Map<?, ?> merged) {
        Document.asMap(merged).forEach(into::putIfAbsent);
      } else {
        flaws.add(placeOf(part) + ": << merges only mappings");
      }
    }
  }

  private String placeOf(Node node) {
    return source + ":" + (node.getStartMark().getLine() + 1);
  }
}
