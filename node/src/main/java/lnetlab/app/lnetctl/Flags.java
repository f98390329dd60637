package lnetlab.app.lnetctl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command's flags and operands, read by the rules of {@code getopt_long}. */
final class Flags {
  /**
   * A flag's names, of which the first is its usual one, its letter if it has one, and whether it
   * takes a value.
   */
  private record Flag(List<String> names, String letter, boolean valued, boolean optional) {
    static Flag of(String form) {
      String[] parts = form.replaceAll("[=?]", "").split("/", -1);
      return new Flag(
          List.of(parts[0].split("\\|", -1)),
          parts.length > 1 ? parts[1] : "",
          form.endsWith("="),
          form.endsWith("?"));
    }

    String name() {
      return names.get(0);
    }
  }

  private final String command;
  private final List<Flag> known;
  private final Map<String, List<String>> values = new TreeMap<>();
  private final List<String> operands = new ArrayList<>();
  private boolean operandsRead;

  /**
   * Reads the words that follow a command.
   *
   * @param forms such as {@code "hop|hop-count/c= all/a verbose/v?"}, where {@code =} takes a value
   *     and {@code ?} may take a number
   */
  Flags(String command, String forms, List<String> words) {
    this.command = command;
    known = forms.isEmpty() ? List.of() : Stream.of(forms.split(" ", -1)).map(Flag::of).toList();
    ArrayDeque<String> left = new ArrayDeque<>(words);
    while (!left.isEmpty()) {
      String word = left.remove();
      if (word.equals("--")) {
        operands.addAll(left);
        left.clear();
      } else if (word.startsWith("--")) {
        String[] parts = word.substring(2).split("=", 2);
        take(named(parts[0]), parts.length > 1 ? parts[1] : null, left);
      } else if (word.matches("-\\D.*")) {
        takeLetters(word, left);
      } else {
        operands.add(word);
      }
    }
  }

  private void takeLetters(String word, ArrayDeque<String> left) {
    for (int i = 1; i < word.length(); i++) {
      String letter = word.substring(i, i + 1);
      Flag flag =
          known.stream()
              .filter(one -> one.letter().equals(letter))
              .findFirst()
              .orElseThrow(() -> lacking("-" + letter));
      if ((flag.valued() || flag.optional()) && i + 1 < word.length()) {
        take(flag, word.substring(i + 1), left);
        return;
      }
      take(flag, null, left);
    }
  }

  private Flag named(String start) {
    List<Flag> exact = known.stream().filter(flag -> flag.names().contains(start)).toList();
    List<Flag> found =
        exact.isEmpty()
            ? known.stream()
                .filter(flag -> flag.names().stream().anyMatch(name -> name.startsWith(start)))
                .toList()
            : exact;
    if (found.size() > 1) {
      throw refusal("--" + start + " could be any of " + listed(found));
    }
    if (found.isEmpty()) {
      throw lacking("--" + start);
    }
    return found.get(0);
  }

  private void take(Flag flag, @Nullable String attached, ArrayDeque<String> left) {
    if (attached != null && !flag.valued() && !flag.optional()) {
      throw refusal("--" + flag.name() + " takes no value");
    }
    if (attached == null && flag.valued() && left.isEmpty()) {
      throw refusal("--" + flag.name() + " needs a value");
    }
    boolean follows =
        flag.valued() || (flag.optional() && !left.isEmpty() && left.element().matches("\\d+"));
    values
        .computeIfAbsent(flag.name(), name -> new ArrayList<>())
        .add(attached != null ? attached : follows ? left.remove() : "1");
  }

  private IllegalArgumentException lacking(String flag) {
    return new IllegalArgumentException(
        "lnetlab's '"
            + command
            + "' has no flag "
            + flag
            + "; it takes "
            + (known.isEmpty() ? "none" : listed(known)));
  }

  private static String listed(List<Flag> flags) {
    return flags.stream().map(flag -> "--" + flag.name()).collect(Collectors.joining(", "));
  }

  IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException(command + ": " + why);
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** The value of each use of a flag. */
  <T> List<T> all(String name, Function<String, T> reader) {
    try {
      return values.getOrDefault(name, List.of()).stream().map(reader).toList();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(command + " --" + name + ": " + e.getMessage(), e);
    }
  }

  <T> @Nullable T optional(String name, Function<String, T> reader) {
    return has(name) ? required(name, reader) : null;
  }

  /** The last use of a flag wins. */
  <T> T required(String name, Function<String, T> reader) {
    List<T> all = all(name, reader);
    if (all.isEmpty()) {
      throw refusal("--" + name + " is missing");
    }
    return all.get(all.size() - 1);
  }

  int number(String name, int least, int most, int absent) {
    return has(name) ? required(name, text -> (int) number(text, least, most)) : absent;
  }

  /** Reads a number as C does, so {@code 0x10} is 16. */
  static long number(String text, long least, long most) {
    String expected = "'" + text + "' is not a whole number from " + least + " to " + most;
    try {
      long number = Long.decode(text);
      if (number < least || number > most) {
        throw new IllegalArgumentException(expected);
      }
      return number;
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(expected, e);
    }
  }

  void requireOneOf(String first, String second) {
    if (has(first) == has(second)) {
      throw refusal("give either --" + first + " or --" + second);
    }
  }

  List<String> operands(int least, int most, String what) {
    operandsRead = true;
    if (operands.size() < least || operands.size() > most) {
      throw refusal("give " + what);
    }
    return operands;
  }

  /** Refuses operands that the command did not ask for. */
  void requireAllRead() {
    if (!operandsRead && !operands.isEmpty()) {
      throw refusal("'" + operands.get(0) + "' is not expected");
    }
  }
}
