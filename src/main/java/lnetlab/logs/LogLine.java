package lnetlab.logs;

/**
 * A line as it stands in a log.
 *
 * @param time nanoseconds on the log's clock, less any skew
 * @param number its line number in the file, from 1
 */
public record LogLine(long time, String file, long number, String text) {
  public String place() {
    return file + ":" + number;
  }
}
