package lnetlab.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/** What an import left out, and what it warns of. What holds for many nodes is said once. */
final class Notes {
  static final String NOT_MODELLED = "not modelled";

  private static final int MOST_LISTED = 8;
  private static final int LONGEST_ITEM = 100;

  private record Reason(String file, String why) {}

  private record Group(Line first, Set<String> items) {}

  /** A note, but for the files and the nodes that it is about. */
  private record Gist(int line, String text) {}

  private record Note(
      int line, UnaryOperator<String> text, Set<String> files, Set<String> subjects) {
    @Override
    public String toString() {
      return Names.printable(
          (files.isEmpty() ? "" : names(files) + ":" + line + ": ") + text.apply(names(subjects)));
    }
  }

  private final Map<Reason, Group> ignored = new LinkedHashMap<>();
  private final Map<Gist, Note> alarms = new LinkedHashMap<>();
  private final Map<Gist, Note> warnings = new LinkedHashMap<>();

  /** What one file loses for one reason makes one entry. */
  void ignore(Line line, String what, String why) {
    ignored
        .computeIfAbsent(
            new Reason(line.file(), why), unused -> new Group(line, new LinkedHashSet<>()))
        .items()
        .add(what.length() > LONGEST_ITEM ? what.substring(0, LONGEST_ITEM) + "..." : what);
  }

  void warn(@Nullable Line line, String warning) {
    warn(line, "", unused -> warning);
  }

  /**
   * @param text makes the warning from the list of all subjects that it holds for
   */
  void warn(@Nullable Line line, Object subject, UnaryOperator<String> text) {
    add(warnings, line, subject, text);
  }

  /** Warns, above all else, of what keeps LNet from starting or cuts nodes off. */
  void alarm(@Nullable Line line, Object subject, UnaryOperator<String> text) {
    add(alarms, line, subject, text);
  }

  void doesNotStart(Line line, String why) {
    alarm(
        line,
        "",
        unused ->
            "LNet does not start with this line, since "
                + why
                + "; the scenario runs as if it did");
  }

  private static void add(
      Map<Gist, Note> notes, @Nullable Line line, Object subject, UnaryOperator<String> text) {
    int number = line == null ? 0 : line.number();
    Note note =
        notes.computeIfAbsent(
            new Gist(number, text.apply("")),
            unused -> new Note(number, text, new LinkedHashSet<>(), new LinkedHashSet<>()));
    note.subjects.add(subject.toString());
    if (line != null) {
      note.files.add(line.file());
    }
  }

  List<String> ignored() {
    Map<Gist, Note> notes = new LinkedHashMap<>();
    ignored.forEach(
        (reason, group) ->
            add(
                notes,
                group.first(),
                "",
                unused -> list(group.items(), 8 * MOST_LISTED) + " (" + reason.why() + ")"));
    return notes.values().stream().map(Note::toString).toList();
  }

  List<String> warnings() {
    return Stream.concat(alarms.values().stream(), warnings.values().stream())
        .map(Note::toString)
        .toList();
  }

  /** Such as {@code cn[001-400], login1}. */
  static String names(Collection<?> items) {
    return list(Brackets.folded(items));
  }

  static String list(Collection<?> items) {
    return list(items, MOST_LISTED);
  }

  private static String list(Collection<?> items, int most) {
    return items.stream().limit(most).map(Object::toString).collect(Collectors.joining(", "))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }
}
