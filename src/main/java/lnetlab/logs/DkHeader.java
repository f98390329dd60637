package lnetlab.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The start of a line of {@code lctl dk}: {@code subsystem:mask:cpu.context}.
 *
 * @param buffer the CPU and the context, which have a ring buffer of their own
 * @param isFirst whether that buffer was empty before this line, which dk marks with an F
 */
public record DkHeader(int mask, String buffer, boolean isFirst) {
  private static final int FIELD = 8;

  private static final int NET_ERROR = 0x100;
  private static final int NET = 0x200;
  private static final int WARNING = 0x400;
  private static final int ERROR = 0x2_0000;
  private static final int EMERGENCY = 0x4_0000;
  private static final int CONSOLE = 0x200_0000;

  private static final Pattern FORM =
      Pattern.compile("[0-9a-f]{8}:([0-9a-f]{8}):(\\d{1,5}(?:\\.\\d)?)(F?):");

  /** A quick test for the line that dk itself wrote, of which a log may have millions. */
  static boolean opens(String line) {
    return line.length() > 2 * FIELD + 2
        && line.charAt(FIELD) == ':'
        && line.charAt(2 * FIELD + 1) == ':'
        && line.charAt(0) == '0';
  }

  static @Nullable DkHeader in(String prefix) {
    Matcher found = FORM.matcher(prefix);
    return found.find()
        ? new DkHeader(
            Integer.parseUnsignedInt(found.group(1), 16), found.group(2), !found.group(3).isEmpty())
        : null;
  }

  public boolean isNetDebugging() {
    return mask == NET;
  }

  LogMessage.Level level() {
    if ((mask & (NET_ERROR | ERROR | EMERGENCY)) != 0) {
      return LogMessage.Level.ERROR;
    }
    return (mask & (WARNING | CONSOLE)) != 0 ? LogMessage.Level.NOTICE : LogMessage.Level.DEBUG;
  }
}
