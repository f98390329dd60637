package lnetlab.testing;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** What becomes of a log's lines on their way into a ticket or a mail. */
public final class Pasting {
  private Pasting() {}

  /** Broken at a column, as a terminal does. Copying drops the spaces at the ends of lines. */
  public static List<String> onScreen(List<String> lines, int width) {
    List<String> broken = new ArrayList<>();
    for (String line : lines) {
      for (int start = 0; start < line.length(); start += width) {
        broken.add(line.substring(start, Math.min(line.length(), start + width)).stripTrailing());
      }
    }
    return broken;
  }

  /** Broken at spaces. */
  public static List<String> inMail(List<String> lines, int width) {
    return lines.stream()
        .flatMap(line -> WordUtils.wrap(line, width, "\n", false).lines())
        .toList();
  }

  public static List<String> quoted(List<String> lines) {
    return lines.stream().map(line -> "> > " + line).toList();
  }
}
