package lnetlab.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;

/** Reads the options that a node's modprobe files give to LNet and its drivers. */
final class ModprobeReader {

  private record Option(Line line, String module, String name, String value) {}

  private static final String LNET = "lnet";
  private static final Map<String, Driver> DRIVERS =
      Drivers.all().stream().collect(Collectors.toMap(Driver::module, driver -> driver));

  private final NodeConfig node;
  private final Notes notes;
  private final Map<String, Option> options = new LinkedHashMap<>();

  private ModprobeReader(NodeConfig node, Notes notes) {
    this.node = node;
    this.notes = notes;
  }

  static void read(List<ConfigFile> files, NodeConfig node, Notes notes) {
    ModprobeReader reader = new ModprobeReader(node, notes);
    files.forEach(file -> file.commands().forEach(reader::collect));
    Option ip2nets = reader.options.get("lnet ip2nets");
    Option networks = reader.options.get("lnet networks");
    if (ip2nets != null
        && networks != null
        && !ip2nets.value().isBlank()
        && !networks.value().isBlank()) {
      throw ip2nets
          .line()
          .refusal(
              "LNet does not start with both ip2nets and networks ("
                  + networks.line()
                  + "); keep one");
    }
    for (Option option : reader.options.values()) {
      if (!option.line().read(() -> reader.apply(option))) {
        notes.ignore(option.line(), option.module() + " " + option.name(), whyIgnored(option));
      }
    }
  }

  private static String whyIgnored(Option option) {
    return option.name().matches("(live|dead)_router_check_interval")
        ? "the modelled releases ignore it, and use alive_router_check_interval"
        : Notes.NOT_MODELLED;
  }

  private void collect(ConfigFile.ModprobeCommand command) {
    Line line = command.line();
    String given = command.rest().split("\\s", 2)[0];
    String module = given.replace('-', '_');
    if (command.verb().endsWith("lctl")) {
      node.fileIo.takeLine(line, command.rest(), notes);
    } else if (FileTuning.isModule(module) && command.verb().equals("options")) {
      words(command.rest().substring(given.length()), line)
          .forEach(word -> collect(line, module, word));
    } else if (!command.verb().equals("options")) {
      notes.ignore(line, command.verb() + " " + given, "only options are read");
    } else if (module.equals("ko2iblnd_opa")) {
      node.speaksOfLnet = true;
      notes.ignore(
          line,
          "options " + given,
          "it applies only on Omni-Path; there, write ko2iblnd in its place");
    } else if (!module.equals(LNET) && !DRIVERS.containsKey(module)) {
      notes.ignore(line, "options " + given, "that module is not modelled");
    } else {
      node.speaksOfLnet = true;
      words(command.rest().substring(given.length()), line)
          .forEach(word -> collect(line, module, word));
    }
  }

  private void collect(Line line, String module, String word) {
    int equals = word.indexOf('=');
    if (equals == 0) {
      throw line.refusal("an option is written NAME=VALUE, with no space around the =");
    }
    if (equals < 0) {
      notes.warn(
          line,
          Names.quote(word)
              + " is not NAME=VALUE, and is left out; a value with a space needs double quotes");
      return;
    }
    String name = word.substring(0, equals).replace('-', '_');
    Option option = new Option(line, module, name, word.substring(equals + 1));
    Option earlier = options.put(module + " " + name, option);
    if (earlier != null && !earlier.value().equals(option.value())) {
      notes.ignore(earlier.line(), module + " " + name, "a later value replaces it");
    }
  }

  /** The kernel knows only double quotes, but Lustre's users also write single ones. */
  private static List<String> words(String text, Line line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (char letter : (text + " ").toCharArray()) {
      if (quote == 0 && letter == '#' && word.isEmpty()) {
        break;
      } else if (quote == 0 && Character.isWhitespace(letter)) {
        words.add(word.toString());
        word.setLength(0);
      } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
        quote = quote == 0 ? letter : 0;
      } else if (letter != '"') {
        word.append(letter);
      }
    }
    if (quote != 0) {
      throw line.refusal("a quote is not closed; to go on in the next line, end this one with \\");
    }
    return words.stream().filter(each -> !each.isEmpty()).toList();
  }

  /** It is false if the model has no such option. */
  private boolean apply(Option option) {
    if (FileTuning.isModule(option.module())) {
      return node.fileIo.takeOption(option.name(), option.value());
    }
    Driver module = DRIVERS.get(option.module());
    if (module != null) {
      Optional<NetSetting> setting =
          Stream.of(NetSetting.values())
              .filter(each -> each != NetSetting.RETRY_COUNT || option.module().equals("ko2iblnd"))
              .filter(
                  each ->
                      option
                          .name()
                          .equals(
                              each == NetSetting.TIMEOUT
                                  ? module.timeoutParameter()
                                  : each.toString()))
              .findFirst();
      setting.ifPresent(each -> node.setForDriver(module.name(), each, number(option)));
      return setting.isPresent();
    }
    LnetStrings strings = new LnetStrings(option.line(), node, notes);
    switch (option.name()) {
      case "networks" -> node.networks.addAll(strings.networks(option.value()));
      case "ip2nets" -> strings.ip2nets(option.value());
      case "routes" -> strings.routes(option.value());
      case "forwarding" -> forward(option.value());
      default -> {
        Optional<Parameter> parameter =
            Stream.of(Parameter.values())
                .filter(
                    each -> each != Parameter.PEER_TIMEOUT && each.toString().equals(option.name()))
                .findFirst();
        parameter.ifPresent(each -> node.set(each, option.name(), number(option)));
        return parameter.isPresent();
      }
    }
    return true;
  }

  private static int number(Option option) {
    return Values.number(option.name(), option.value());
  }

  private void forward(String value) {
    if (value.equals("enabled") || value.equals("disabled")) {
      node.forwarding = value.equals("enabled");
    } else if (!value.isEmpty()) {
      throw new IllegalArgumentException(
          "forwarding is " + Names.quote(value) + "; LNet starts only with enabled or disabled");
    }
  }
}
