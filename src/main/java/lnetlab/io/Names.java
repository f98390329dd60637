package lnetlab.io;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** How enum constants are spelt for users, and what to say when a name is not known. */
public final class Names {
  private static final int MOST_LISTED = 20;
  private static final int FEW = 4;
  private static final int LONGEST_QUOTED = 60;

  private Names() {}

  /** {@code PEER_REMOVE} is {@code peer-remove}. A constant with its own spelling keeps that. */
  public static String of(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static List<String> all(Class<? extends Enum<?>> type) {
    return Stream.of(type.getEnumConstants()).map(Names::of).toList();
  }

  /** Reads a constant in any case, with hyphens or underscores. */
  public static <E extends Enum<E>> E parse(Class<E> type, String what, String text) {
    return parse(List.of(type.getEnumConstants()), what, text);
  }

  /** The same for things that are named by their {@code toString}. */
  public static <T> T parse(List<T> known, String what, String text) {
    List<String> names = known.stream().map(Names::of).toList();
    int index = names.indexOf(of(text.strip()));
    if (index < 0) {
      throw new IllegalArgumentException(unknown(what, text, names.stream().distinct().toList()));
    }
    return known.get(index);
  }

  public static String unknown(String what, String text, Collection<String> known) {
    LevenshteinDistance distance =
        new LevenshteinDistance(Math.min(4, Math.max(1, (text.length() + 1) / 3)));
    String lower = text.toLowerCase(Locale.ROOT);
    Optional<String> nearest =
        known.stream()
            .limit(1_000)
            .filter(name -> distance.apply(lower, name) >= 0)
            .min(Comparator.comparing(name -> distance.apply(lower, name)));
    String listed =
        known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
            + (known.size() > MOST_LISTED ? ", ..." : "");
    return "unknown "
        + what
        + " "
        + quote(text)
        + nearest
            .map(name -> "; did you mean " + quote(name) + "?")
            .orElse(known.isEmpty() ? "; there are none" : "; use one of " + listed);
  }

  /** Users' text for a message: cut short, and with nothing that a terminal would act on. */
  public static String quote(String text) {
    return "'"
        + printable(
            text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text)
        + "'";
  }

  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  /** Such as {@code misdelivery, corruption}. */
  public static String list(Collection<?> constants) {
    return constants.stream().map(Names::of).collect(Collectors.joining(", "));
  }

  /** Such as {@code 2,048}. */
  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as {@code 1 key} or {@code 2,048 keys}. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as {@code a, b, c, d and 7 more}. */
  public static String some(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(FEW, names.size())))
        + (names.size() > FEW ? " and " + (names.size() - FEW) + " more" : "");
  }

  /** Users' text as part of a file's name. */
  public static String forFile(String text) {
    String safe = text.replaceAll("[^A-Za-z0-9_-]+", "_").replaceAll("^-", "_");
    return safe.substring(0, Math.min(safe.length(), LONGEST_QUOTED));
  }
}
