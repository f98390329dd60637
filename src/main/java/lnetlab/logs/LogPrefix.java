package lnetlab.logs;

import org.jspecify.annotations.Nullable;

/**
 * The parts of any Lustre message: {@code PREFIX(file:line:function()) text}.
 *
 * @param prefix what dk, the console or syslog put in front
 */
public record LogPrefix(String prefix, String function, String text) {
  private static final String END_OF_FUNCTION = "())";

  /** Null for a comment, or for any other line that Lustre did not write. */
  public static @Nullable LogPrefix open(String line) {
    int end = line.indexOf(END_OF_FUNCTION);
    int start = line.lastIndexOf('(', end - 1);
    int colon = line.lastIndexOf(':', end);
    if (start < 0 || colon < start || line.startsWith("#")) {
      return null;
    }
    return new LogPrefix(
        line.substring(0, start),
        line.substring(colon + 1, end),
        line.substring(end + END_OF_FUNCTION.length()).strip());
  }

  public boolean isKfilnd() {
    return function.startsWith("kfilnd_");
  }
}
