package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows the lines of a script as text, and picks out the commands that would run whatever the
 * shell's variables and tests say.
 */
final class ShellScript {
  /**
   * @param text a command of lnetctl or lctl or, if it needs a shell, the whole line
   */
  record Step(Line line, Kind kind, String text) {}

  enum Kind {
    COMMAND,
    NEEDS_SHELL,
    OTHER
  }

  private static final String TOOLS = "lnetctl|lctl|modprobe";

  /** A command that configures LNet, at the start of a line. */
  static final Pattern TOOL =
      Pattern.compile(
          "\\s*+(?:(?:sudo|exec)\\s++)?(?:/[\\w/]*/)?((?:" + TOOLS + ")\\s.*)", Pattern.DOTALL);

  private static final Pattern MAY_CONFIGURE =
      Pattern.compile(
          "(?is).*(\\b("
              + TOOLS
              + "|insmod|options)\\b|/sys/module/).*|[\"]?[$`].*|(source|\\.|eval)\\s.*");
  private static final Pattern OPENS =
      Pattern.compile(
          "(?s)(?:(?:then|do|else)\\s+)?(?:(?:if|for|while|until|case|select)\\b.*)|(?:function\\s+[\\w-]+\\s*|.*\\(\\)\\s*)?\\{(\\s.*)?");
  private static final Pattern CLOSES = Pattern.compile("(?s)(fi|done|esac|})(\\W.*)?");

  /** What changes only where output goes, or what happens after a failure. */
  private static final Pattern NOISE =
      Pattern.compile(
          "\\s#.*|\\s[12&]?>>?\\s?(?:&[12]|/dev/null)|\\|\\|\\s{0,9}(?:true|:|exit(?: \\d+)?)(?=\\s*+(?:$|[;#]))");

  private static final Pattern STATEMENT =
      Pattern.compile("(?:[^;\"']++|\"[^\"]*+\"?|'[^']*+'?)++");
  private static final Pattern HERE_DOCUMENT =
      Pattern.compile("(?<!<)<<-?\\s*+[\"']?(\\w++)[\"']?");
  private static final Pattern TO_SYSFS =
      Pattern.compile("echo\\s+(\\d+)\\s*>\\s*/sys/module/(\\w+)/parameters/(\\w+)");
  private static final Pattern MODPROBE =
      Pattern.compile("(?s)modprobe((?:\\s++-\\S++)*+)\\s++(.*)");

  final List<Step> steps = new ArrayList<>();
  final List<ConfigFile.ModprobeCommand> modules = new ArrayList<>();

  /** How many conditions, loops and functions are open. */
  private int depth;

  private String endOfDocument = "";
  private boolean skipsDocument;

  /** Whether the line is part of a here-document that cannot be taken as it stands, or its end. */
  boolean swallows(Line line, String text) {
    if (endOfDocument.isEmpty()) {
      return false;
    }
    if (text.strip().equals(endOfDocument)) {
      endOfDocument = "";
      return true;
    }
    if (!skipsDocument && isComputed(text) && !text.strip().matches("(- )?nid:.*")) {
      steps.add(new Step(line, Kind.NEEDS_SHELL, text.strip()));
      return true;
    }
    return skipsDocument;
  }

  void read(Line line, String whole) {
    Matcher document = HERE_DOCUMENT.matcher(whole);
    String text = NOISE.matcher(whole).replaceAll("").strip();
    if (document.find()) {
      endOfDocument = document.group(1);
      skipsDocument =
          depth > 0
              || !whole.matches(".*(lnet|lustre|modprobe).*")
              || whole.matches(".*(\\s(--del|-d)|ssh|pdsh|clush)\\b.*");
      if (skipsDocument) {
        steps.add(
            new Step(
                line, MAY_CONFIGURE.matcher(text).matches() ? Kind.NEEDS_SHELL : Kind.OTHER, text));
      }
      return;
    }
    STATEMENT
        .matcher(text)
        .results()
        .map(found -> found.group().strip())
        .filter(statement -> !statement.isEmpty())
        .forEach(statement -> readStatement(line, statement));
  }

  private void readStatement(Line line, String statement) {
    depth +=
        OPENS.matcher(statement).matches()
            ? 1
            : depth > 0 && CLOSES.matcher(statement).matches() ? -1 : 0;
    // After a test, it is not known whether the rest runs.
    boolean runs = depth == 0;
    for (String command : statement.split("&&", -1)) {
      runs = readCommand(line, command.strip(), runs);
    }
  }

  private boolean readCommand(Line line, String command, boolean runs) {
    Matcher tool = TOOL.matcher(command);
    Matcher sysfs = TO_SYSFS.matcher(command);
    if (runs && sysfs.matches()) {
      modules.add(
          new ConfigFile.ModprobeCommand(
              line, "modprobe", sysfs.group(2) + " " + sysfs.group(3) + "=" + sysfs.group(1)));
      return true;
    }
    if (!runs
        || !tool.matches()
        || isComputed(command)
        || command.matches("(?s)modprobe.*[|<>].*")) {
      steps.add(
          new Step(
              line,
              isComputed(command) || MAY_CONFIGURE.matcher(command).matches()
                  ? Kind.NEEDS_SHELL
                  : Kind.OTHER,
              command));
      return false;
    }
    Matcher modprobe = MODPROBE.matcher(tool.group(1));
    if (!modprobe.matches()) {
      steps.add(new Step(line, Kind.COMMAND, tool.group(1)));
    } else if (modprobe.group(1).matches(".*\\s(-r|--remove)\\b.*")) {
      steps.add(new Step(line, Kind.OTHER, command));
    } else if (modprobe.group(2).equals("lustre")) {
      // Lustre starts LNet as it loads.
      steps.add(new Step(line, Kind.COMMAND, "lctl network up"));
    } else {
      modules.add(new ConfigFile.ModprobeCommand(line, "modprobe", modprobe.group(2)));
    }
    return true;
  }

  private static boolean isComputed(String text) {
    return text.contains("$") || text.contains("`");
  }
}
