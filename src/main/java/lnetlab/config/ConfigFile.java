package lnetlab.config;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.Pasted;
import lnetlab.io.Units;
import lnetlab.scenario.yaml.YamlReader;

/**
 * A file, sorted into modprobe's commands, the steps of a script, and lnetctl's YAML. One that was
 * pasted from a terminal may have them all.
 *
 * @param yaml the text with all other lines left blank, so that each keeps its number
 */
record ConfigFile(
    String name, List<ModprobeCommand> commands, List<ShellScript.Step> steps, String yaml) {
  /** A command of modprobe , with its continued lines joined. */
  record ModprobeCommand(Line line, String verb, String rest) {}

  static final int MOST_BYTES = 16 << 20;

  private static final int MOST_LINES = 500_000;
  private static final int LONGEST_LINE = 65_536;

  private static final Pattern MODPROBE =
      Pattern.compile(
          "\\s*(options|alias|install|remove|blacklist|softdep|weakdep|include)\\s+(.*)",
          Pattern.DOTALL);

  /** Such as {@code [root@oss1 ~]# lnetctl export} or {@code $ cat lnet.conf}. */
  private static final Pattern PROMPT =
      Pattern.compile(
          "\\s*(?:(?:\\[[^\\]]{1,200}]|[\\w.@-]{1,100}(?::[~/]\\S{0,200} ?)?)[#$]|\\$)(\\s.*)?");

  private static final Pattern SECTION = Pattern.compile("\\s*+[\\w-]++:(\\s.*)?|---");

  /** What a template left in place of a NID is often no YAML. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile("^([\\s-]{0,100}nid: {1,100})([^'\"]*[{<%$@\\[][^'\"]*)$");

  /** Of what was typed at a prompt, only this counts. */
  private static final Pattern CONFIGURES =
      Pattern.compile(
          ".*\\b(modprobe\\s|l(net)?ctl\\s.*\\b(add|del|set|(set|conf)_param|configure)\\b).*");

  /** lnetctl prints ranges such as {@code *@tcp} bare, which YAML takes for an alias or a list. */
  private static final Pattern BARE_RANGE =
      Pattern.compile("([\\w -]{1,100}: {1,100})(\\*[^\\s']*|\\[[^\\s'\\]]*][.@][^\\s']*)(\\s.*)?");

  /** YAML allows no brackets in braces, but {@code lnet_routes.conf} has them. */
  private static final Pattern GATEWAY_IN_BRACES =
      Pattern.compile("^(\\s*+\\w++:\\s*+\\{\\s*+gateway:\\s*+)([\\d.,/\\[\\]-]++@\\w++)");

  static ConfigFile read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(Names.printable(file.toString()), in.readNBytes(MOST_BYTES + 1));
    } catch (IOException failure) {
      throw BadInput.unreadable(file.toString(), failure);
    }
  }

  static ConfigFile parse(String name, byte[] bytes) {
    if (bytes.length > MOST_BYTES) {
      throw new BadInput(
          name
              + ": it is larger than the limit of "
              + Units.formatSize(MOST_BYTES)
              + "; 'lnetctl export --backup' makes a smaller file");
    }
    List<String> lines = linesOf(name, YamlReader.decode(name, bytes));
    boolean isScript =
        lines.stream()
            .anyMatch(line -> line.startsWith("#!") || ShellScript.TOOL.matcher(line).matches());
    ShellScript script = new ShellScript();
    StringBuilder yaml = new StringBuilder();
    boolean inYaml = false;
    for (int next = 0; next < lines.size(); ) {
      Line line = new Line(name, next + 1);
      String first = lines.get(next++);
      if (script.swallows(line, first)) {
        inYaml &= first.startsWith(" ");
        yaml.append('\n');
        continue;
      }
      Matcher prompt = PROMPT.matcher(first);
      boolean comment = first.isEmpty() || first.stripLeading().startsWith("#");
      boolean command =
          prompt.matches()
              || MODPROBE.matcher(first).matches()
              || ShellScript.TOOL.matcher(first).matches();
      inYaml =
          comment
              ? inYaml
              : !command
                  && (!isScript
                      || SECTION.matcher(first).matches()
                      || (inYaml && first.matches("[\\s-].*")));
      if (inYaml && !comment) {
        yaml.append(yamlOf(first)).append('\n');
        continue;
      }
      StringBuilder whole =
          new StringBuilder(prompt.matches() ? requireNonNullElse(prompt.group(1), "") : first);
      while (!whole.isEmpty() && whole.charAt(whole.length() - 1) == '\\') {
        whole.setLength(whole.length() - 1);
        whole.append(next < lines.size() ? lines.get(next++) : " ");
        checkLength(whole, line);
      }
      yaml.append("\n".repeat(next + 1 - line.number()));
      Matcher ofModprobe = MODPROBE.matcher(whole);
      if (ofModprobe.matches()) {
        script.modules.add(new ModprobeCommand(line, ofModprobe.group(1), ofModprobe.group(2)));
      } else if (!comment && (!prompt.matches() || CONFIGURES.matcher(whole).matches())) {
        script.read(line, whole.toString());
      }
    }
    return new ConfigFile(name, script.modules, script.steps, yaml.toString());
  }

  /** Mail and word processors quote each line, and curl the quotation marks. */
  private static List<String> linesOf(String name, String text) {
    List<String> lines =
        Pasted.plain(text)
            .replaceAll("[\u201C\u201D]", "\"")
            .lines()
            .limit(MOST_LINES + 1)
            .map(String::stripTrailing)
            .toList();
    if (lines.size() > MOST_LINES) {
      throw new Line(name, lines.size())
          .refusal("this passes the limit of " + Names.count(MOST_LINES, "line"));
    }
    for (int i = 0; i < lines.size(); i++) {
      checkLength(lines.get(i), new Line(name, i + 1));
    }
    boolean quoted = lines.stream().allMatch(line -> line.isEmpty() || line.startsWith(">"));
    return quoted
        ? lines.stream().map(line -> line.replaceFirst("^(?: ?>){1,20} ?", "")).toList()
        : lines;
  }

  private static void checkLength(CharSequence text, Line line) {
    if (text.length() > LONGEST_LINE) {
      throw line.refusal(
          "the line is longer than the limit of " + Names.count(LONGEST_LINE, "character"));
    }
  }

  private static String yamlOf(String line) {
    Matcher placeholder = PLACEHOLDER.matcher(line);
    if (placeholder.matches() && !line.matches(".*nid: +[\\w.:\\[\\],/*-]+@\\w+(\\s.*|,.*)?")) {
      return placeholder.replaceFirst("$1'$2'");
    }
    Matcher range = BARE_RANGE.matcher(line);
    return range.matches()
        ? range.group(1) + "'" + range.group(2) + "'"
        : GATEWAY_IN_BRACES.matcher(line).replaceFirst("$1'$2'");
  }
}
