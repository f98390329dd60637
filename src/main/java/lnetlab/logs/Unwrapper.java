package lnetlab.logs;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Joins the lines that a terminal or a mail program broke. A terminal breaks at one column, even
 * inside a word, and mail breaks at spaces. Each paragraph shows which it was, and at what width.
 */
final class Unwrapper {
  /** A whole message, with the number of its first line. */
  record Joined(long number, int pieces, String text) {}

  private static final int LINES_AT_ONCE = 500;
  private static final int MOST_PIECES = 40;
  private static final int WIDEST_SCREEN = 320;
  private static final int USUAL_SCREEN = 80;

  /** Comments, markup, shell prompts, what dk and pdsh add, and the lines of a stack trace. */
  private static final Pattern NEVER_A_TAIL =
      Pattern.compile(
          "^[ >]*+(?:$|# |\\{\\w+[}:]|```|\\[?\\w+@[\\w.-]+[ :].{0,99}[#$] |Debug log: |Pid: |Call Trace"
              + "|Kernel panic|pdsh@|.{0,99}\\w\\+0x\\p{XDigit}+/0x)");

  private static final Pattern INSIDE_HEADER =
      Pattern.compile("(?:\\p{XDigit}{8}:\\p{XDigit}{8}:|\\d:\\()(?:(?!\\(\\)\\))\\S){0,200}$");

  /** A line, and those after it that begin no message of their own. */
  private record Run(long number, List<String> lines) {}

  private final LineReader reader;
  private final Deque<Joined> ready = new ArrayDeque<>();
  private @Nullable Run open;
  private boolean ended;

  Unwrapper(LineReader reader) {
    this.reader = reader;
  }

  @Nullable Joined next() throws IOException {
    while (ready.isEmpty() && !ended) {
      readParagraph();
    }
    return ready.poll();
  }

  private void readParagraph() throws IOException {
    List<Run> runs = new ArrayList<>();
    boolean over = false;
    while (!over && runs.size() < LINES_AT_ONCE) {
      String line = reader.next();
      if (line != null && open != null && continues(open.lines(), line)) {
        open.lines().add(line);
        continue;
      }
      if (open != null) {
        runs.add(open);
      }
      open = line == null ? null : new Run(reader.number(), new ArrayList<>(List.of(line)));
      ended = line == null;
      over = line == null || quotingOf(line).length() == line.length();
    }
    int width = runs.stream().mapToInt(run -> widthShownBy(run.lines().get(0))).max().orElse(0);
    int column = columnOf(runs, width);
    runs.forEach(run -> join(run, width, column));
  }

  private static boolean continues(List<String> before, String line) {
    if (isFromDk(line)) {
      return false;
    }
    String first = before.get(0);
    String last = before.get(before.size() - 1);
    if (before.size() == MOST_PIECES
        || last.length() > WIDEST_SCREEN
        || Timestamps.beginsWithOne(line)
        || !beginsMessage(first)
        || NEVER_A_TAIL.matcher(line).find()) {
      return false;
    }
    if (LogPrefix.TAG.matcher(line).find()) {
      return before.size() == 1 && last.stripTrailing().endsWith("kernel:");
    }
    return !line.contains(LogPrefix.END_OF_FUNCTION)
        || before.stream().noneMatch(each -> each.contains(LogPrefix.END_OF_FUNCTION));
  }

  private static boolean isFromDk(String line) {
    return DkHeader.opens(line) || DkHeader.in(line) != null;
  }

  private static boolean beginsMessage(String line) {
    return isFromDk(line) || LogPrefix.open(line) != null || Timestamps.beginsWithOne(line);
  }

  /** One long word shows nothing, since mail lets that stick out. */
  private static int widthShownBy(String line) {
    return line.indexOf(' ', quotingOf(line).length()) > 0 && beginsMessage(line)
        ? line.stripTrailing().length()
        : 0;
  }

  /** The column at which a terminal broke the lines, or 0. It may have lost a space just there. */
  private static int columnOf(List<Run> runs, int width) {
    List<Integer> broken = new ArrayList<>();
    for (Run run : runs) {
      List<String> lines = run.lines();
      for (int i = 1; i < lines.size() && isFull(lines.get(i - 1), lines.get(i), width); i++) {
        broken.add(lines.get(i - 1).length());
      }
    }
    int column = broken.stream().max(Integer::compare).orElse(0);
    long there = broken.stream().filter(length -> length >= column - 1).count();
    return there * 10 >= broken.size() * 9L && (there > 1 || column == USUAL_SCREEN) ? column : 0;
  }

  /** Whether the next line's first word would not have fitted on this one. */
  private static boolean isFull(String line, String next, int width) {
    int start = quotingOf(next).length();
    int end = next.indexOf(' ', start);
    return line.length() + 1 + (end < 0 ? next.length() : end) - start >= width;
  }

  private void join(Run run, int width, int column) {
    List<String> lines = run.lines();
    if (lines.size() == 1) {
      ready.add(new Joined(run.number(), 1, lines.get(0).strip()));
      return;
    }
    String quoting = quotingOf(lines.get(0));
    StringBuilder text = new StringBuilder(lines.get(0));
    int taken = 1;
    for (; taken < lines.size() && isFull(lines.get(taken - 1), lines.get(taken), width); taken++) {
      String line = lines.get(taken);
      String tail =
          line.substring(line.startsWith(quoting) ? quoting.length() : quotingOf(line).length());
      boolean insideWord =
          lines.get(taken - 1).length() == column || INSIDE_HEADER.matcher(text).find();
      boolean spaced = text.charAt(text.length() - 1) == ' ' || tail.startsWith(" ");
      text.append(insideWord || spaced ? "" : " ").append(tail);
    }
    ready.add(new Joined(run.number(), taken, text.toString().strip()));
    for (; taken < lines.size(); taken++) {
      ready.add(new Joined(run.number() + taken, 1, lines.get(taken).strip()));
    }
  }

  private static String quotingOf(String line) {
    int end = 0;
    while (end < line.length() && (line.charAt(end) == ' ' || line.charAt(end) == '>')) {
      end++;
    }
    return line.substring(0, end);
  }
}
