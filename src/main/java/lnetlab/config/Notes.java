package lnetlab.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lnetlab.io.Names;

/** What an import left out, and what it warns of. */
final class Notes {
  static final String NOT_MODELLED = "not modelled";

  private static final int MOST_LISTED = 8;
  private static final int LONGEST_ITEM = 100;

  private record Reason(String file, String why) {}

  private record Group(Line first, Set<String> items) {}

  private final Map<Reason, Group> ignored = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** What one file loses for one reason makes one entry. */
  void ignore(Line line, String what, String why) {
    ignored
        .computeIfAbsent(
            new Reason(line.file(), why), unused -> new Group(line, new LinkedHashSet<>()))
        .items()
        .add(what.length() > LONGEST_ITEM ? what.substring(0, LONGEST_ITEM) + "..." : what);
  }

  void warn(String warning) {
    warnings.add(Names.printable(warning));
  }

  void warn(Line line, String warning) {
    warn(line + ": " + warning);
  }

  List<String> ignored() {
    return ignored.entrySet().stream()
        .map(
            entry ->
                "%s: %s (%s)"
                    .formatted(
                        entry.getValue().first(),
                        list(entry.getValue().items(), 8 * MOST_LISTED),
                        entry.getKey().why()))
        .map(Names::printable)
        .toList();
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  static String list(Collection<?> items) {
    return list(items, MOST_LISTED);
  }

  private static String list(Collection<?> items, int most) {
    return items.stream().limit(most).map(Object::toString).collect(Collectors.joining(", "))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }
}
