package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.lnet.Lnet;
import lnetlab.release.Change;

/**
 * Answers {@code lnetctl import}, by turning each entry of its YAML into the command that does the
 * same.
 */
record ImportedLines(Lnet lnet, String verb) {
  private static final List<String> NET_TUNABLES =
      List.of("peer_timeout", "peer_credits", "peer_buffer_credits", "credits");

  /** The newer tool stops at its first error, and the older one goes on. */
  Answer run(Yaml.Mapping document, Function<String, Answer> tool) {
    Answer all = Answer.SILENT;
    int exit = 0;
    for (Yaml.Entry section : document.entries()) {
      for (List<String> words : linesOf(section.key(), section.value()).toList()) {
        Answer answer = attempt(words, tool);
        all = all.then(answer);
        exit = answer.exit() == 0 ? exit : answer.exit();
        if (exit != 0 && lnet.has(Change.NETLINK_TOOLS)) {
          return words.get(0).equals("net") && verb.equals("add")
              ? all.then(afterFailedNet(words.get(3)))
              : all;
        }
      }
    }
    return all.exiting(exit);
  }

  private Answer attempt(List<String> words, Function<String, Answer> tool) {
    String line = "lnetctl " + Words.join(words);
    try {
      CommandLine.parse(line);
    } catch (IllegalArgumentException bad) {
      return Answer.refusedClassic(
          verb,
          words.get(0),
          Errno.EINVAL.status(),
          String.valueOf(bad.getMessage()).replace('"', '\''));
    }
    return tool.apply(line);
  }

  private static Answer afterFailedNet(String net) {
    return Answer.refused(
        "add",
        "import",
        Errno.EINVAL.status(),
        "Failed to configure NI on net '%s' rc = -22".formatted(net));
  }

  private Stream<List<String>> linesOf(String key, Yaml value) {
    if (verb.equals("show") && key.equals("net")) {
      return items(value)
          .map(net -> List.of("net", "show", "--net", text(net, "net type").orElse(""), "-v", "4"));
    } else if (verb.equals("show")) {
      return key.matches("route|peer")
          ? Stream.of(List.of(key, "show", "-v", "4"))
          : Stream.empty();
    }
    return switch (key) {
      case "net" -> items(value).flatMap(this::net);
      case "ip2nets" -> items(value).flatMap(this::rule);
      case "route" -> items(value).map(this::route);
      case "peer" -> items(value).map(this::peer);
      case "udsp" -> items(value).map(this::policy);
      case "routing" ->
          items(value)
              .flatMap(each -> text(each, "enable").stream())
              .map(
                  on ->
                      List.of(
                          "set", "routing", verb.equals("add") && on.matches("1|3") ? "1" : "0"));
      case "buffers" -> settings(value, "%s_buffers");
      case "numa" -> settings(value, "numa_%s");
      case "global" -> settings(value, "%s").filter(words -> !words.get(1).equals("lnd_timeout"));
      default -> Stream.empty();
    };
  }

  private Stream<List<String>> settings(Yaml value, String form) {
    return verb.equals("add")
        ? items(value)
            .flatMap(each -> each.entries().stream())
            .map(
                entry ->
                    List.of(
                        "set", form.formatted(entry.key()), String.valueOf(entry.value().toTree())))
        : Stream.empty();
  }

  /** The address comes from the interface, and a {@code nid} is ignored. */
  private Stream<List<String>> net(Yaml.Mapping net) {
    String type = text(net, "net type").orElse("");
    Stream<Yaml.Mapping> interfaces =
        under(net, "local NI(s)").findAny().isPresent()
            ? under(net, "local NI(s)")
            : Stream.of(net);
    return type.equals("lo")
        ? Stream.empty()
        : interfaces.map(ni -> ni(type, values(ni, "interfaces"), ni));
  }

  private Stream<List<String>> rule(Yaml.Mapping rule) {
    String type = text(rule, "net-spec").orElse("");
    List<String> ranges = values(rule, "ip-range");
    List<String> devices = values(rule, "interfaces");
    return lnet.allInterfaces().stream()
        .filter(ni -> ni.nid().net().toString().equals(type.replaceFirst("(?<=\\D)0$", "")))
        .filter(ni -> devices.isEmpty() || devices.contains(Devices.nameOf(ni, lnet)))
        .filter(
            ni ->
                ranges.isEmpty()
                    || ranges.stream().anyMatch(range -> holds(range + "@" + type, ni.nid())))
        .map(ni -> ni(type, List.of(Devices.nameOf(ni, lnet)), rule));
  }

  private static boolean holds(String range, Nid nid) {
    try {
      return NidExpression.parse(range).matches(nid);
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private List<String> ni(String net, List<String> devices, Yaml.Mapping ni) {
    List<String> words = new ArrayList<>(List.of("net", verb, "--net", net));
    if (!devices.isEmpty()) {
      words.addAll(List.of("--if", String.join(",", devices)));
    }
    if (verb.equals("add")) {
      under(ni, "tunables").forEach(tunables -> addFlags(words, tunables, NET_TUNABLES));
      under(ni, "lnd tunables")
          .forEach(tunables -> addFlags(words, tunables, List.of("conns_per_peer", "tos")));
    }
    return words;
  }

  private List<String> route(Yaml.Mapping route) {
    List<String> words = new ArrayList<>(List.of("route", verb));
    addFlags(
        words,
        route,
        verb.equals("add")
            ? List.of("net", "gateway", "hop", "priority")
            : List.of("net", "gateway"));
    text(route, "health_sensitivity")
        .filter(any -> verb.equals("add"))
        .ifPresent(value -> words.addAll(List.of("--health_sensitivity", value)));
    return words;
  }

  private List<String> peer(Yaml.Mapping peer) {
    String primary = text(peer, "primary nid").orElse("");
    List<String> words = new ArrayList<>(List.of("peer", verb, "--prim_nid", primary));
    List<String> nids = under(peer, "peer ni").flatMap(ni -> text(ni, "nid").stream()).toList();
    if (nids.stream().anyMatch(nid -> !nid.equals(primary))) {
      words.addAll(List.of("--nid", String.join(",", nids)));
    }
    if (verb.equals("add")
        && text(peer, "Multi-Rail").filter("false"::equalsIgnoreCase).isPresent()) {
      words.add("--non_mr");
    }
    return words;
  }

  private List<String> policy(Yaml.Mapping policy) {
    List<String> words = new ArrayList<>(List.of("udsp", verb));
    addFlags(
        words, policy, verb.equals("add") ? List.of("src", "dst", "rte", "idx") : List.of("idx"));
    under(policy, "action")
        .filter(any -> verb.equals("add"))
        .forEach(action -> addFlags(words, action, List.of("priority")));
    return words;
  }

  private static void addFlags(List<String> words, Yaml.Mapping from, List<String> keys) {
    for (String key : keys) {
      text(from, key)
          .filter(value -> !value.equals("NA"))
          .ifPresent(value -> words.add("--" + key.replace('_', '-') + "=" + value));
    }
  }

  private static Stream<Yaml.Mapping> items(Yaml value) {
    if (value instanceof Yaml.Sequence sequence) {
      return sequence.items().stream();
    }
    return value instanceof Yaml.Mapping mapping ? Stream.of(mapping) : Stream.empty();
  }

  private static Stream<Yaml> at(Yaml.Mapping mapping, String key) {
    return mapping.entries().stream()
        .filter(entry -> entry.key().equals(key))
        .map(Yaml.Entry::value);
  }

  private static Stream<Yaml.Mapping> under(Yaml.Mapping mapping, String key) {
    return at(mapping, key).flatMap(ImportedLines::items);
  }

  private static Optional<String> text(Yaml.Mapping mapping, String key) {
    return at(mapping, key).map(value -> String.valueOf(value.toTree())).findFirst();
  }

  /** Those of a mapping whose keys only number them. */
  private static List<String> values(Yaml.Mapping mapping, String key) {
    return under(mapping, key)
        .flatMap(each -> each.entries().stream())
        .map(entry -> String.valueOf(entry.value().toTree()))
        .toList();
  }
}
