package lnetlab.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lnetlab.core.address.Net;
import org.jspecify.annotations.Nullable;

/**
 * The parts of any Lustre message: {@code PREFIX(file:line:function()) text}.
 *
 * @param prefix what dk, the console or syslog put in front
 * @param function empty where the console prints none
 */
public record LogPrefix(String prefix, String function, String text) {
  /** The types of net that lead to other nodes, as a pattern. */
  public static final String NET_TYPES =
      Net.TYPES.stream().filter(type -> !type.equals("lo")).collect(Collectors.joining("|"));

  static final String END_OF_FUNCTION = "())";
  static final Pattern TAG = Pattern.compile("(?<![A-Za-z])(?:LNet|Lustre)(Error)?:(?: |$)");

  private static final Pattern SOURCE = Pattern.compile("\\([\\w.-]{1,64}:\\d{1,9}:(\\w{1,99})\\(");

  /** The archives of mailing lists hide addresses in this way, and take a NID for one. */
  private static final Pattern SPELT_AT =
      Pattern.compile("(?<=\\d) at (?=(?:" + NET_TYPES + ")\\d{0,5}\\b)");

  /** Null for a comment, or for any other line that has neither Lustre's tag nor its header. */
  public static @Nullable LogPrefix open(String line) {
    if (line.startsWith("#")) {
      return null;
    }
    int end = line.indexOf(END_OF_FUNCTION);
    int start = line.lastIndexOf('(', end - 1);
    if (start >= 0) {
      Matcher source = SOURCE.matcher(line).region(start, end + 1);
      if (source.matches()) {
        return of(line, start, source.group(1), end + END_OF_FUNCTION.length());
      }
    }
    Matcher tag = TAG.matcher(line);
    return tag.find() ? of(line, tag.end(), "", tag.end()) : null;
  }

  private static LogPrefix of(String line, int prefixEnd, String function, int textStart) {
    String text = line.substring(textStart).strip();
    return new LogPrefix(
        line.substring(0, prefixEnd),
        function,
        text.contains(" at ") ? SPELT_AT.matcher(text).replaceAll("@") : text);
  }
}
