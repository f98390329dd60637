package lnetlab.output;

/** Keeps users' text as text in Markdown. */
final class Markdown {
  private Markdown() {}

  /** The fence is longer than any that a name in the text could make. */
  static String fenced(String language, String text) {
    String fence = "```";
    while (text.contains(fence)) {
      fence += "`";
    }
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence;
  }

  static String escaped(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<>&~|]", "\\\\$0");
  }
}
