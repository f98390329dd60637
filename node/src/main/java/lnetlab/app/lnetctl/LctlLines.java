package lnetlab.app.lnetctl;

import static lnetlab.app.lnetctl.CommandLine.MOST;
import static lnetlab.app.lnetctl.CommandLine.MOST_SECONDS;
import static lnetlab.app.lnetctl.CommandLine.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.rpc.FileParameter;

/** Reads the lines of {@code lctl}, but for its rules. */
final class LctlLines {
  private static final List<String> NUMBERS = List.of("fail_loc", "fail_val");

  /** They choose what is logged. The model's logs have every line. */
  private static final List<String> MASKS =
      List.of("debug", "printk", "subsystem_debug", "debug_mb");

  private static final List<String> SHOWN =
      List.of("peers", "nis", "routes", "fail_loc", "fail_val");

  private LctlLines() {}

  static List<CommandLine.Command> commands() {
    return List.of(
        command("lctl ping", "", LctlLines::plainPing),
        command("lctl list_nids", "", LctlLines::listNids),
        command(
            "lctl which_nid",
            "",
            flags ->
                new Request.WhichNid(
                    flags.operands(1, MOST, "a NID").stream().map(Nid::parse).toList())),
        command("lctl show_route", "", flags -> new Request.ShowRoute()),
        command("lctl route_list", "", flags -> new Request.ShowRoute()),
        command("lctl network up", "", flags -> new Request.Configure(true)),
        command("lctl network configure", "", flags -> new Request.Configure(true)),
        command("lctl network down", "", flags -> new Request.Unconfigure()),
        command("lctl network unconfigure", "", flags -> new Request.Unconfigure()),
        command(
            "lctl peer_list",
            "net=",
            flags -> new Request.Connections(flags.required("net", Net::parse), false)),
        command(
            "lctl conn_list",
            "net=",
            flags -> new Request.Connections(flags.required("net", Net::parse), true)),
        command("lctl get_param", "no-name/n", LctlLines::getParam),
        command("lctl set_param", "no-name/n", LctlLines::setParam));
  }

  /** The tool takes its net before the command. Here it goes after it, as a flag. */
  static List<String> withNetLast(List<String> words) {
    return words.size() > 3 && words.get(0).equals("lctl") && words.get(1).matches("--net(work)?")
        ? Stream.of(List.of("lctl"), words.subList(3, words.size()), List.of("--net", words.get(2)))
            .flatMap(List::stream)
            .toList()
        : words;
  }

  private static Request plainPing(Flags flags) {
    List<String> words = flags.operands(1, 2, "a NID, and then a timeout if you want one");
    return new Request.Ping(
        List.of(Nid.parse(words.get(0).replaceFirst("^12345-", ""))),
        null,
        words.size() > 1 ? (int) Flags.number(words.get(1), 0, MOST_SECONDS) : Request.UNSET,
        true);
  }

  private static Request listNids(Flags flags) {
    List<String> words = flags.operands(0, 1, "nothing, or 'all'");
    if (!words.isEmpty() && !words.get(0).equals("all")) {
      throw flags.refusal("'" + words.get(0) + "' is not expected; give nothing, or 'all'");
    }
    return new Request.ListNids(!words.isEmpty());
  }

  private static Request getParam(Flags flags) {
    List<String> names = flags.operands(1, MOST, "a parameter");
    if (names.stream().allMatch(FileCommands::shows)) {
      return new Request.GetFileParam(names, !flags.has("no-name"));
    } else if (names.stream().anyMatch(FileCommands::shows)
        && names.stream().allMatch(name -> SHOWN.contains(name) || FileCommands.shows(name))) {
      throw flags.refusal("ask for LNet's parameters and Lustre's in two commands");
    }
    names.stream()
        .filter(name -> !FileCommands.shows(name))
        .forEach(name -> require(name, SHOWN, flags));
    return new Request.GetParam(names, !flags.has("no-name"));
  }

  private static Request setParam(Flags flags) {
    Map<String, Integer> numbers = new TreeMap<>();
    List<String> echo = new ArrayList<>();
    List<FileParameter.Setting> files = new ArrayList<>();
    ArrayDeque<String> words = new ArrayDeque<>(flags.operands(1, MOST, "NAME=VALUE"));
    while (!words.isEmpty()) {
      String[] parts = words.remove().split("=", 2);
      FileParameter ofFiles = FileCommands.settable(parts[0]).orElse(null);
      if (ofFiles == null) {
        require(parts[0], Stream.concat(NUMBERS.stream(), MASKS.stream()).toList(), flags);
      }
      if (parts.length == 1 && words.isEmpty()) {
        throw flags.refusal(parts[0] + " needs a value");
      }
      String value = parts.length > 1 ? parts[1] : words.remove();
      if (ofFiles != null) {
        files.add(
            new FileParameter.Setting(
                ofFiles, (int) Flags.number(value, ofFiles.least(), ofFiles.most())));
      } else if (NUMBERS.contains(parts[0])) {
        numbers.put(parts[0], (int) Flags.number(value, Integer.MIN_VALUE, 0xFFFF_FFFFL));
      }
      echo.add(parts[0] + "=" + value);
    }
    return new Request.SetParam(
        numbers.get("fail_loc"),
        numbers.get("fail_val"),
        List.copyOf(files),
        flags.has("no-name") ? List.of() : List.copyOf(echo));
  }

  private static void require(String name, List<String> known, Flags flags) {
    if (!known.contains(name)) {
      throw flags.refusal(
          "lnetlab has no parameter '%s'; it has %s, and those of file I/O, such as timeout and osc.*.checksums"
              .formatted(name, String.join(", ", known)));
    }
  }
}
