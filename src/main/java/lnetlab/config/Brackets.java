package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.io.Names;

/** Expands the brackets of a word such as {@code 10.0.[1,2].[2-8/2]@o2ib} or {@code o2ib[8,9]}. */
final class Brackets {
  private static final int LONGEST_WORD = 4_096;
  private static final Pattern GROUP = Pattern.compile("\\[([^\\[\\]]*)]");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,10})-(\\d{1,10})(?:/(\\d{1,10}))?");

  private Brackets() {}

  /**
   * @param most how many words it may make; it counts before it makes them
   * @param onUneven is told of each range whose steps miss its end
   */
  static List<String> expand(String word, int most, Consumer<String> onUneven) {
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
          throw new IllegalArgumentException(
              String.format(
                  Locale.ROOT, "%s makes more than the limit of %,d", Names.quote(word), most));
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
      items.add(Long.toString(number));
    }
    return true;
  }
}
