package lnetlab.io;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Document}, which may be empty. Reading a bad value notes the problem and
 * gives a stand-in, so that one pass finds every problem in a file.
 */
public final class Field {
  /** What a key with nothing after it holds. */
  static final String BLANK = "";

  private static final int MOST_PROBLEMS = 100;

  private final Document document;
  private final String path;
  private final @Nullable Object value;
  private final List<String> problems;

  Field(Document document, String path, @Nullable Object value, List<String> problems) {
    this.document = document;
    this.path = path;
    this.value = value;
    this.problems = problems;
  }

  public boolean isPresent() {
    return value != null;
  }

  public boolean isMapping() {
    return value instanceof Map;
  }

  public boolean isList() {
    return value instanceof List;
  }

  public String path() {
    return path;
  }

  /** Its file and line. */
  public String place() {
    return document.placeOf(path);
  }

  public Field get(String key) {
    return new Field(
        document,
        Document.join(path, key),
        value instanceof Map<?, ?> map ? map.get(key) : null,
        problems);
  }

  /** This field if it is there, and otherwise the other. */
  public Field or(Field fallback) {
    return isPresent() ? this : fallback;
  }

  /** Something made in code, to be read as though it stood here. */
  public Field holding(Object made) {
    return new Field(
        document, path, Document.of("", Map.of("made", made)).tree().get("made"), problems);
  }

  public Field required(String key, String example) {
    if (!get(key).isPresent()) {
      problem("'" + key + "' is missing; add one like " + key + ": " + example);
    }
    return get(key);
  }

  /** Checks that this is a mapping, or nothing, with no keys but these. */
  public Field allowing(Collection<String> keys) {
    for (String key : entries().keySet()) {
      // A key that starts with x- is a place to put anchors.
      if (!keys.contains(key) && !key.startsWith("x-") && problems.size() <= MOST_PROBLEMS) {
        get(key).report(path, Names.unknown("key", key, keys));
      }
    }
    return this;
  }

  public Field allowing(String... keys) {
    return allowing(List.of(keys));
  }

  public Map<String, Field> entries() {
    Map<String, Field> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.keySet().forEach(key -> entries.put(key.toString(), get(key.toString())));
    } else if (value != null && !value.equals(BLANK)) {
      problem("expected keys and values, like {key: value}");
    }
    return entries;
  }

  /** The items of a list. A lone value is a list of one. */
  public List<Field> items() {
    if (value instanceof List<?> list) {
      return IntStream.range(0, list.size())
          .mapToObj(
              i ->
                  new Field(
                      document, Document.join(path, Integer.toString(i)), list.get(i), problems))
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
        problem(
            text.equals(BLANK)
                ? "it has no value; give one, or leave the key out"
                : String.valueOf(bad.getMessage()));
      }
    } else if (value != null) {
      problem("expected a single value, not a " + (isList() ? "list" : "mapping"));
    }
    return Optional.empty();
  }

  public String text(String otherwise) {
    return parse(text -> text).orElse(otherwise);
  }

  /** Text that other parts of the file, and the output, can refer to. */
  public String name(String otherwise) {
    return parse(Field::checkName).orElse(otherwise);
  }

  public static String checkName(String text) {
    if (text.isBlank()
        || text.length() > 100
        || text.contains("#")
        || !Names.printable(text).equals(text)) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a name; use 1 to 100 printable characters other than #");
    }
    return text;
  }

  public long duration(long otherwise) {
    return parse(Units::duration).orElse(otherwise);
  }

  public long positiveDuration(long otherwise) {
    Optional<Long> duration = parse(Units::duration);
    if (duration.equals(Optional.of(0L))) {
      problem("it is zero; use 1ns or more");
    }
    return duration.filter(time -> time > 0).orElse(otherwise);
  }

  public int whole(int least, int most, int otherwise) {
    return parse(text -> (int) Units.whole(text, least, most)).orElse(otherwise);
  }

  public boolean flag(boolean otherwise) {
    return parse(Units::flag).orElse(otherwise);
  }

  public <E extends Enum<E>> Optional<E> choice(Class<E> type, String what) {
    return parse(text -> Names.parse(type, what, text));
  }

  public <T> Optional<T> choice(List<T> known, String what) {
    return parse(text -> Names.parse(known, what, text));
  }

  /** Notes a problem if both keys are there. */
  public void exclusive(String one, String other) {
    if (get(one).isPresent() && get(other).isPresent()) {
      get(other).problem("it cannot go with '" + one + "'; keep one of them");
    }
  }

  public void problem(String cause) {
    report(path, cause);
  }

  private void report(String subject, String cause) {
    String problem =
        Names.printable(place() + ": " + (subject.isEmpty() ? "" : subject + ": ") + cause);
    if (problems.size() <= MOST_PROBLEMS && !problems.contains(problem)) {
      problems.add(problem);
    }
  }

  /** Throws the problems that were noted anywhere in the document, in the order of their lines. */
  public void throwIfBad() {
    if (!problems.isEmpty()) {
      Stream<String> shown =
          problems.stream().limit(MOST_PROBLEMS).sorted(Comparator.comparing(this::lineOf));
      throw new BadInput(
          Stream.concat(
                  shown,
                  problems.size() > MOST_PROBLEMS
                      ? Stream.of(document.source() + ": and more problems")
                      : Stream.empty())
              .toList());
    }
  }

  private int lineOf(String problem) {
    Matcher line = Pattern.compile(Pattern.quote(document.source()) + ":(\\d+):").matcher(problem);
    return line.lookingAt() ? Integer.parseInt(line.group(1)) : 0;
  }
}
