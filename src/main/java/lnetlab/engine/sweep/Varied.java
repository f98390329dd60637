package lnetlab.engine.sweep;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lnetlab.io.Names;

/** A path of the scenario, and the values that a sweep gives it. */
public record Varied(String path, List<String> values) {
  public Varied {
    if (path.isBlank() || path.contains("=") || values.isEmpty()) {
      throw new IllegalArgumentException(
          "write PATH=VALUE,VALUE, as in fabric.retry_timeout=10s,60s");
    }
    if (path.equals("seed")) {
      throw new IllegalArgumentException("the seed is no setting; give seeds with --seeds");
    }
    Set<String> seen = new HashSet<>();
    for (String value : values) {
      if (!seen.add(value)) {
        throw new IllegalArgumentException("the value " + Names.quote(value) + " is given twice");
      }
    }
  }

  /** Reads {@code PATH=A,B}. A comma inside brackets, braces or quotes belongs to its value. */
  public static Varied parse(String text) {
    int equals = text.indexOf('=');
    List<String> values = new ArrayList<>();
    int start = equals + 1;
    int depth = 0;
    char quote = 0;
    for (int i = start; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if ((next == '"' || next == '\'')
          && (depth > 0 || text.substring(start, i).isBlank())) {
        quote = next;
      } else if (next == ',' && depth == 0) {
        values.add(text.substring(start, i).strip());
        start = i + 1;
      } else {
        depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
      }
    }
    values.add(text.substring(start).strip());
    return new Varied(text.substring(0, Math.max(0, equals)).strip(), List.copyOf(values));
  }
}
