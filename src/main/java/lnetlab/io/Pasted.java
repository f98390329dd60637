package lnetlab.io;

import java.util.regex.Pattern;

/** Undoes what a terminal or a mail does to a configuration or a log. */
public final class Pasted {
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]{0,20}[mK]");

  private Pasted() {}

  /** The text with no colours, and with straight apostrophes. */
  public static String plain(String text) {
    String straight = text.replace('\u2018', '\'').replace('\u2019', '\'');
    return straight.indexOf('\u001b') < 0 ? straight : COLOUR.matcher(straight).replaceAll("");
  }
}
