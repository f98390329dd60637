package lnetlab.scenario.yaml;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import org.jspecify.annotations.Nullable;

/**
 * A place in a file, at which problems are noted. Reading goes on past each of them, so that one
 * pass finds them all. Once a value has been rejected, nothing more is said of its stand-in.
 */
public final class Place {
  private static final int MOST_PROBLEMS = 100;

  private final Origin origin;
  private final String path;
  private final List<String> problems;
  private final List<String> warnings;
  private final Set<String> rejected;

  private Place(
      Origin origin,
      String path,
      List<String> problems,
      List<String> warnings,
      Set<String> rejected) {
    this.origin = origin;
    this.path = path;
    this.problems = problems;
    this.warnings = warnings;
    this.rejected = rejected;
  }

  static Place topOf(Origin origin, List<String> problems) {
    return new Place(origin, "", new ArrayList<>(problems), new ArrayList<>(), new HashSet<>());
  }

  public Origin origin() {
    return origin;
  }

  /** Its file and line. */
  public String line() {
    return origin.placeOf(path);
  }

  public Place get(String key) {
    return new Place(origin, Origin.join(path, key), problems, warnings, rejected);
  }

  /** The place of a key that a file may leave out, by giving only its value. */
  public Place getOrThis(String key) {
    return origin.places().containsKey(Origin.join(path, key)) ? get(key) : this;
  }

  /** The place of a list's item. A file may give a lone value for a list of one. */
  public Place item(List<?> list, int index) {
    return list.size() == 1 ? getOrThis("0") : get(Integer.toString(index));
  }

  public <T> void forEach(List<T> list, BiConsumer<T, Place> action) {
    for (int index = 0; index < list.size(); index++) {
      action.accept(list.get(index), item(list, index));
    }
  }

  /** Applies a function that throws {@link IllegalArgumentException} at what it cannot take. */
  public <V, T> Optional<T> check(@Nullable V value, Function<V, T> function) {
    try {
      return value == null ? Optional.empty() : Optional.of(function.apply(value));
    } catch (IllegalArgumentException bad) {
      problem(String.valueOf(bad.getMessage()));
      return Optional.empty();
    }
  }

  /** As {@link #check}, for each item. It leaves out those that have a problem. */
  public <V, T> List<T> checkEach(List<V> list, Function<V, T> function) {
    List<T> results = new ArrayList<>();
    forEach(list, (value, place) -> place.check(value, function).ifPresent(results::add));
    return results;
  }

  /** Whether the file has this key, even if what it says there was rejected. */
  public boolean has(String key, @Nullable Object value) {
    return (value != null && !List.of().equals(value) && !Map.of().equals(value))
        || rejected.contains(Origin.join(path, key));
  }

  /** Notes that a key is missing. */
  public void lacks(String key, String example) {
    problem("'" + key + "' is missing; add one like " + key + ": " + example);
    rejected.add(Origin.join(path, key));
  }

  /** Notes a problem if both keys are there. */
  public void exclusive(String one, @Nullable Object first, String other, @Nullable Object second) {
    if (has(one, first) && has(other, second)) {
      get(other).problem("it cannot go with '" + one + "'; keep one of them");
    }
  }

  /** Notes a problem with a value that cannot be read at all. */
  public void reject(String cause) {
    problem(cause);
    reject();
  }

  /** Gives up on a value for a problem that has been noted already. */
  public void reject() {
    rejected.add(path);
  }

  public void problem(String cause) {
    problem(this, cause);
  }

  /** Notes a problem with this value that shows on the line of a part of it. */
  void problem(Place part, String cause) {
    for (String around = path; !around.isEmpty(); around = Origin.parentOf(around)) {
      if (rejected.contains(around)) {
        return;
      }
    }
    String problem = describe(part, cause);
    if (!isFull() && !problems.contains(problem)) {
      problems.add(problem);
    }
  }

  /** Notes what is odd here, but does not keep the file from being used. */
  public void warn(String cause) {
    String warning = describe(this, cause);
    if (!warnings.contains(warning)) {
      warnings.add(warning);
    }
  }

  /** The warnings that were noted anywhere in the file. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  private String describe(Place part, String cause) {
    return Names.printable(
        Stream.of(part.line(), path, cause)
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(": ")));
  }

  /** Whether a problem was noted anywhere in the file. */
  public boolean isBad() {
    return !problems.isEmpty();
  }

  boolean isFull() {
    return problems.size() > MOST_PROBLEMS;
  }

  /** Throws the problems that were noted anywhere in the file, in the order of their lines. */
  public void throwIfBad() {
    if (isBad()) {
      Stream<String> shown =
          problems.stream().limit(MOST_PROBLEMS).sorted(Comparator.comparing(this::lineOf));
      throw new BadInput(
          Stream.concat(
                  shown,
                  isFull() ? Stream.of(origin.name() + ": and more problems") : Stream.empty())
              .toList());
    }
  }

  private int lineOf(String problem) {
    Matcher line = Pattern.compile(Pattern.quote(origin.name()) + ":(\\d+):").matcher(problem);
    return line.lookingAt() ? Integer.parseInt(line.group(1)) : 0;
  }
}
