package lnetlab.logs;

import org.jspecify.annotations.Nullable;

/**
 * One message of a log, put together again if it was wrapped.
 *
 * @param node the host that pdsh or syslog names, or else the file
 * @param dk null unless it comes from {@code lctl dk}
 */
public record LogMessage(
    LogLine line,
    String node,
    Level level,
    LogPrefix parts,
    Timestamps.Clock clock,
    @Nullable DkHeader dk) {
  /** How loudly Lustre said it. */
  public enum Level {
    /** It has no tag or header of Lustre's. Its text is the whole line. */
    FOREIGN,
    DEBUG,
    /** News or a warning. On the console, a network error looks the same. */
    NOTICE,
    ERROR
  }

  public String function() {
    return parts.function();
  }

  public String text() {
    return parts.text();
  }
}
