package lnetlab.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.release.Release;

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
    // What a script gives to modprobe comes after what modprobe's files do.
    files.stream()
        .flatMap(file -> file.commands().stream())
        .sorted(Comparator.comparing(command -> command.verb().equals("modprobe")))
        .forEach(reader::collect);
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
        RealNames.ofOption(option.module(), option.name())
            .ifPresentOrElse(
                flaw -> notes.warn(option.line(), flaw),
                () ->
                    notes.ignore(
                        option.line(), option.module() + " " + option.name(), whyIgnored(option)));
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
    boolean hasOptions = command.verb().matches("options|modprobe");
    if (FileTuning.isModule(module) && hasOptions) {
      words(command.rest().substring(given.length()), line)
          .forEach(word -> collect(line, module, word));
    } else if (!hasOptions) {
      notes.ignore(line, command.verb() + " " + given, "only options are read");
    } else if (module.equals("ko2iblnd_opa")) {
      node.speaksOfLnet = true;
      notes.ignore(
          line,
          "options " + given,
          "it applies only on Omni-Path; there, write ko2iblnd in its place");
    } else if (!module.equals(LNET) && !DRIVERS.containsKey(module)) {
      RealNames.ofModule(module)
          .ifPresentOrElse(
              flaw -> notes.warn(line, flaw),
              () ->
                  notes.ignore(line, command.verb() + " " + given, "that module is not modelled"));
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
              .filter(unused -> RealNames.ofOption(option.module(), option.name()).isEmpty())
              .filter(
                  each ->
                      option
                          .name()
                          .equals(
                              each == NetSetting.TIMEOUT
                                  ? module.timeoutParameter()
                                  : each.toString()))
              .findFirst();
      setting.ifPresent(each -> node.setForDriver(module.name(), each, given(option)));
      return setting.filter(NetSetting::isModelled).isPresent();
    }
    LnetStrings strings = new LnetStrings(option.line(), node, notes);
    switch (option.name()) {
      case "accept_port" -> {
        node.setForDriver(
            Drivers.of(Net.parse("tcp")).name(), NetSetting.ACCEPT_PORT, given(option));
        return false;
      }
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
        parameter.ifPresent(
            each -> {
              checkOrder(each, option);
              node.set(option.line(), each, option.name(), number(option));
            });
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

  private static NodeConfig.Given given(Option option) {
    return new NodeConfig.Given(number(option), option.line());
  }

  /** The module checks each option against those before it, and does not load if it refuses one. */
  private void checkOrder(Parameter parameter, Option option) {
    Parameter count = Parameter.LNET_RETRY_COUNT;
    boolean healthOff = Objects.equals(node.parameters.get(Parameter.LNET_HEALTH_SENSITIVITY), 0);
    int resends =
        healthOff ? 0 : node.parameters.getOrDefault(count, count.defaultIn(Release.DEFAULT));
    if (parameter == count && healthOff && number(option) > 0) {
      notes.doesNotStart(
          option.line(), "the module refuses an lnet_retry_count after lnet_health_sensitivity=0");
    } else if (parameter == count
        && number(option)
            > node.parameters.getOrDefault(Parameter.LNET_TRANSACTION_TIMEOUT, Integer.MAX_VALUE)) {
      notes.doesNotStart(
          option.line(), "the module refuses an lnet_retry_count above lnet_transaction_timeout");
    } else if (parameter == Parameter.LNET_TRANSACTION_TIMEOUT && number(option) <= resends) {
      notes.doesNotStart(
          option.line(),
          "the module refuses an lnet_transaction_timeout that is not above lnet_retry_count");
    }
  }
}
