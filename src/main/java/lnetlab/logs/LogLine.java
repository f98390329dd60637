package lnetlab.logs;

import java.util.List;

/**
 * A line as it stands in a log.
 *
 * @param time nanoseconds on the log's clock, less any skew
 * @param number its line number in the file, from 1
 */
public record LogLine(long time, String file, long number, String text) {
  /** Each with its place in front. */
  public static List<String> cite(List<LogLine> lines) {
    return lines.stream().map(line -> line.place() + "  " + line.text).toList();
  }

  public LogLine earlierBy(long skew) {
    return skew == 0 ? this : new LogLine(time - skew, file, number, text);
  }

  public String place() {
    return file + ":" + number;
  }
}
