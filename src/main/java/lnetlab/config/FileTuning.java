package lnetlab.config;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.rpc.FileParameter;

/**
 * The parameters of Lustre's RPC layer that a node's files set: by module options, and by {@code
 * lctl}.
 */
final class FileTuning {
  /**
   * {@code conf_param} has other names for devices, as in {@code fs.sys.timeout} and {@code
   * fs-OST0000.osc.max_dirty_mb}.
   */
  private static final Pattern SETTING = Pattern.compile("([\\w.*-]+)=(\\S+)");

  final Map<FileParameter, Integer> own = new EnumMap<>(FileParameter.class);

  /** Those that the MGS hands to every node. */
  final Map<FileParameter, Integer> ofAll = new EnumMap<>(FileParameter.class);

  static boolean isModule(String module) {
    return module.equals("ptlrpc") || module.equals("obdclass");
  }

  /**
   * It is false if the model has no such option. A line of {@code lctl} comes later, and so wins.
   */
  boolean takeOption(String name, String value) {
    Optional<FileParameter> parameter =
        FileParameter.named(name.equals("obd_timeout") ? "timeout" : name)
            .filter(each -> !each.isOfImports());
    parameter.ifPresent(each -> own.putIfAbsent(each, valueOf(each, value)));
    return parameter.isPresent();
  }

  static boolean takes(String command) {
    return command.matches("(?s)lctl\\s+(set|conf)_param\\s.*");
  }

  void takeLine(Line line, String rest, Notes notes) {
    List<String> words =
        Stream.of(rest.replaceAll("\\s#.*|[\"']", "").strip().split("\\s+")).toList();
    String verb = words.get(0);
    if (words.contains("-d")) {
      notes.ignore(line, "lctl " + verb, "only the lines that set a parameter are read");
      return;
    }
    for (String word : words.stream().skip(1).filter(each -> !each.startsWith("-")).toList()) {
      Matcher setting = SETTING.matcher(word);
      if (!setting.matches()) {
        notes.ignore(line, Names.quote(word), "it is not NAME=VALUE");
        continue;
      }
      String name = setting.group(1);
      FileParameter parameter =
          FileParameter.named(name)
              .filter(unused -> !name.matches("(.*\\.)?(mdc|mdt|mgc|osp|llite)\\..*"))
              .orElse(null);
      if (parameter == null) {
        RealNames.ofFileParameter(name)
            .ifPresentOrElse(
                flaw -> notes.warn(line, flaw), () -> notes.ignore(line, name, Notes.NOT_MODELLED));
      } else {
        line.read(
            () ->
                (verb.equals("conf_param") || words.contains("-P") ? ofAll : own)
                        .put(parameter, valueOf(parameter, setting.group(2)))
                    == null);
      }
    }
  }

  /** The size of a request may be given in bytes, with a unit. */
  private static int valueOf(FileParameter parameter, String text) {
    int number =
        parameter == FileParameter.MAX_PAGES_PER_RPC && text.matches("\\d{1,3}[mM]")
            ? 256 * Integer.parseInt(text.substring(0, text.length() - 1))
            : Values.number(parameter.toString(), text);
    return Values.within(parameter.toString(), number, parameter.least(), parameter.most());
  }
}
