package lnetlab.io;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Expands and folds the brackets of words such as {@code cn[001-400]} and {@code
 * 10.0.[1,2].[2-8/2]@o2ib}.
 */
public final class Brackets {
  private static final int LONGEST_WORD = 4_096;
  private static final Pattern GROUP = Pattern.compile("\\[([^\\[\\]]*)]");
  private static final Pattern TERM =
      Pattern.compile("([,!&^])((?:[^,!&^\\[\\]]++|\\[[^\\[\\]]*+])++)");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,10})-(\\d{1,10})(?:/(\\d{1,10}))?");

  private static final Pattern NUMBER = Pattern.compile("(?<!\\d)\\d{1,10}(?!\\d)");

  /** Words that differ only in numbers. Each of its places has the numbers that stand there. */
  private record Block(List<String> texts, List<List<String>> places) {
    static Block of(String word) {
      // The digits in the name of a net, as in o2ib1, are no number to count with.
      Matcher numbers =
          NUMBER.matcher(word).region(0, word.contains("@") ? word.indexOf('@') : word.length());
      List<String> texts = new ArrayList<>();
      List<List<String>> places = new ArrayList<>();
      int done = 0;
      while (numbers.find()) {
        texts.add(word.substring(done, numbers.start()));
        places.add(new ArrayList<>(List.of(numbers.group())));
        done = numbers.end();
      }
      texts.add(word.substring(done));
      return new Block(texts, places);
    }

    /** Takes in the next block, if that differs only at this place, counted from the end. */
    boolean absorbs(Block next, int fromEnd) {
      int place = places.size() - 1 - fromEnd;
      return place >= 0
          && texts.equals(next.texts)
          && IntStream.range(0, places.size())
              .allMatch(i -> i == place || places.get(i).equals(next.places.get(i)))
          && places.get(place).addAll(next.places.get(place));
    }

    @Override
    public String toString() {
      return IntStream.range(0, places.size())
              .mapToObj(i -> texts.get(i) + spelt(places.get(i)))
              .collect(Collectors.joining())
          + texts.get(places.size());
    }
  }

  private Brackets() {}

  /**
   * The shortest spelling that expands to these words in this order, with commas between its parts.
   */
  public static String fold(Collection<?> words) {
    return String.join(",", folded(words));
  }

  /** The parts of that. */
  public static List<String> folded(Collection<?> words) {
    List<Block> blocks = words.stream().map(word -> Block.of(word.toString())).toList();
    int most = blocks.stream().mapToInt(block -> block.places().size()).max().orElse(0);
    for (int fromEnd = 0; fromEnd < most; fromEnd++) {
      List<Block> joined = new ArrayList<>();
      for (Block block : blocks) {
        if (joined.isEmpty() || !joined.get(joined.size() - 1).absorbs(block, fromEnd)) {
          joined.add(block);
        }
      }
      blocks = joined;
    }
    return blocks.stream().map(Block::toString).toList();
  }

  private static String spelt(List<String> numbers) {
    StringJoiner items = new StringJoiner(",", "[", "]");
    for (int first = 0, last = 0; first < numbers.size(); first = ++last) {
      String start = numbers.get(first);
      while (last + 1 < numbers.size()
          && numbers
              .get(last + 1)
              .equals(padded(Long.parseLong(start) + last + 1 - first, start))) {
        last++;
      }
      items.add(first == last ? start : start + "-" + numbers.get(last));
    }
    return numbers.size() == 1 ? numbers.get(0) : items.toString();
  }

  /** A range is as wide as its first number. */
  private static String padded(long number, String first) {
    return StringUtils.leftPad(Long.toString(number), first.length(), '0');
  }

  /**
   * Reads a list as ClusterShell and Slurm write it. From left to right, a comma adds, {@code !}
   * takes away, {@code &} keeps what is in both, and {@code ^} what is in one.
   *
   * @param meaning what each word stands for
   */
  public static <T> List<T> select(String list, int most, Function<String, List<T>> meaning) {
    Set<T> chosen = new LinkedHashSet<>();
    Matcher term = TERM.matcher("," + list.strip());
    int budget = 4 * most;
    while (term.regionStart() < term.regionEnd()) {
      if (!term.lookingAt()) {
        throw new IllegalArgumentException(
            Names.quote(list) + " is not a list; write one like cn[001-400],login1");
      }
      Set<T> part = new LinkedHashSet<>();
      List<String> words = expand(term.group(2).strip(), most, uneven -> {});
      words.forEach(word -> part.addAll(meaning.apply(word)));
      switch (term.group(1)) {
        case "!" -> chosen.removeAll(part);
        case "&" -> chosen.retainAll(part);
        case "^" ->
            part.stream().filter(each -> !chosen.remove(each)).toList().forEach(chosen::add);
        default -> chosen.addAll(part);
      }
      budget -= Math.max(words.size(), part.size());
      if (chosen.size() > most || budget < 0) {
        throw tooMany(list, most);
      }
      term.region(term.end(), term.regionEnd());
    }
    return List.copyOf(chosen);
  }

  private static IllegalArgumentException tooMany(String text, int most) {
    return new IllegalArgumentException(
        Names.quote(text) + " makes more than the limit of " + Names.number(most));
  }

  /**
   * The words that {@code word} stands for.
   *
   * @param most how many words it may make; it counts before it makes them
   * @param onUneven is told of each range whose steps miss its end
   */
  public static List<String> expand(String word, int most, Consumer<String> onUneven) {
    if (word.length() > LONGEST_WORD) {
      throw new IllegalArgumentException(
          Names.quote(word)
              + " is longer than the limit of "
              + Names.count(LONGEST_WORD, "character"));
    }
    List<String> made = List.of("");
    Matcher group = GROUP.matcher(word);
    int done = 0;
    while (group.find()) {
      List<String> items = new ArrayList<>();
      for (String item : group.group(1).split(",", -1)) {
        if (!add(item.strip(), items, most / made.size(), word, onUneven)) {
          throw tooMany(word, most);
        }
      }
      String between = word.substring(done, group.start());
      made =
          made.stream().flatMap(head -> items.stream().map(item -> head + between + item)).toList();
      done = group.end();
    }
    String tail = word.substring(done);
    return made.stream().map(head -> head + tail).toList();
  }

  /** It is false if there is no room. */
  private static boolean add(
      String item, List<String> items, int room, String word, Consumer<String> onUneven) {
    Matcher range = RANGE.matcher(item);
    if (!range.matches()) {
      items.add(item);
      if (item.isEmpty()) {
        throw new IllegalArgumentException(Names.quote(word) + " has an empty item in brackets");
      }
      return items.size() <= room;
    }
    long first = Long.parseLong(range.group(1));
    long last = Long.parseLong(range.group(2));
    long step = range.group(3) == null ? 1 : Long.parseLong(range.group(3));
    if (last < first || step == 0) {
      throw new IllegalArgumentException(
          "the range " + item + " in " + Names.quote(word) + " does not rise");
    }
    if (items.size() + (last - first) / step >= room) {
      return false;
    }
    if ((last - first) % step != 0) {
      onUneven.accept(item);
    }
    for (long number = first; number <= last; number += step) {
      items.add(padded(number, range.group(1)));
    }
    return true;
  }
}
