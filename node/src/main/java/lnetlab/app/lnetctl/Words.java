package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Splits a line into words as a shell would, and refuses all else that a shell does. */
final class Words {
  private static final int LONGEST_LINE = 4096;

  private Words() {}

  static List<String> split(String line) {
    if (line.length() > LONGEST_LINE) {
      throw new IllegalArgumentException(
          "a command can have " + LONGEST_LINE + " characters, and this has " + line.length());
    }
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    String text = line.strip();
    boolean started = false;
    boolean escaped = false;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (escaped) {
        escaped = false;
        if (letter != '\n') {
          word.append(letter);
        }
      } else if (letter == '\\' && quote != '\'') {
        escaped = true;
      } else if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
        quote = quote == 0 ? letter : 0;
        started = true;
      } else if (quote != '\'' && (quote == 0 ? "|&;<>()$`#\n" : "$`").indexOf(letter) >= 0) {
        throw new IllegalArgumentException(
            (letter == '\n' ? "a second line" : "'" + letter + "'")
                + " needs a shell, and none is run; give one lnetctl or lctl command");
      } else if (quote == 0 && Character.isWhitespace(letter)) {
        if (started || word.length() > 0) {
          words.add(word.toString());
        }
        word.setLength(0);
        started = false;
      } else {
        word.append(letter);
      }
    }
    if (quote != 0 || escaped) {
      throw new IllegalArgumentException(
          escaped ? "the command ends with a backslash" : "the quote " + quote + " is not closed");
    }
    if (started || word.length() > 0) {
      words.add(word.toString());
    }
    return words;
  }

  /** The line that splits into these words. */
  static String join(List<String> words) {
    return words.stream()
        .map(
            word ->
                word.matches("[\\w@.,:=*/\\[\\]+-]+")
                    ? word
                    : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
