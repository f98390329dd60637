package lnetlab.output.report;

import org.apache.commons.lang3.StringUtils;

/**
 * The room that words take in a chart. The reader's font is unknown, so it errs on the wide side.
 */
final class Text {
  private static final int LONGEST = 72;

  private Text() {}

  /** Pixels, in a bold font of 12. */
  static int width(String text) {
    return text.chars().map(Text::width).sum();
  }

  private static int width(int letter) {
    if (letter > 0x7F || "mwMW@%".indexOf(letter) >= 0) {
      return 14;
    }
    if (" .,:;'|!ijlrtf/[]()-".indexOf(letter) >= 0) {
      return 6;
    }
    return Character.isLowerCase(letter) || Character.isDigit(letter) ? 9 : 11;
  }

  /** Users' names can be of any length, and a chart cannot. */
  static String clipped(String text) {
    return StringUtils.abbreviateMiddle(text, "…", LONGEST);
  }
}
