package lnetlab.app.lnetctl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/** Reads the command lines of {@code lnetctl} and {@code lctl}. */
public final class CommandLine {
  /** A command, its flags in the form that {@link Flags} takes, and how they make a request. */
  private record Command(List<String> name, String flags, Function<Flags, Request> reader) {}

  private static final int UNSET = Request.UNSET;
  private static final int MOST = Integer.MAX_VALUE;
  private static final int MOST_SECONDS = 86_400;
  private static final String RULE_FLAGS =
      "source/s= dest/d= rate/r= interval/i= portal/p= message/m=";
  private static final List<Command> COMMANDS = commands();

  private CommandLine() {}

  /**
   * Reads a line, or throws an {@link IllegalArgumentException} that names what we lack and says
   * what would be right.
   */
  public static Request parse(String line) {
    List<String> words = Words.split(line);
    List<Command> left = COMMANDS;
    int depth = 0;
    for (; left.get(0).name().size() > depth; depth++) {
      left = narrow(left, depth, depth < words.size() ? words.get(depth) : "");
    }
    Command command = left.get(0);
    Flags flags =
        new Flags(
            String.join(" ", command.name()), command.flags(), words.subList(depth, words.size()));
    Request request = command.reader().apply(flags);
    flags.requireAllRead();
    return request;
  }

  /** The line that has these words, quoted where they need it. */
  public static String of(List<String> words) {
    return Words.join(words);
  }

  private static List<Command> narrow(List<Command> commands, int depth, String word) {
    List<Command> found =
        commands.stream().filter(command -> command.name().get(depth).equals(word)).toList();
    if (found.isEmpty()) {
      String before = String.join(" ", commands.get(0).name().subList(0, depth));
      String choices =
          commands.stream()
              .map(command -> command.name().get(depth))
              .distinct()
              .collect(Collectors.joining(", "));
      String problem =
          !word.isEmpty()
              ? "lnetlab has no command '" + (before + " " + word).strip() + "'"
              : depth == 0 ? "the command is empty" : "'" + before + "' is not a whole command";
      throw new IllegalArgumentException(
          problem
              + "; "
              + (depth == 0 ? "start with" : "after '" + before + "' comes")
              + " one of "
              + choices);
    }
    return found;
  }

  private static Command command(String name, String flags, Function<Flags, Request> reader) {
    return new Command(List.of(name.split(" ", -1)), flags, reader);
  }

  private static List<Command> commands() {
    List<Command> all = new ArrayList<>(netAndPeerCommands());
    all.addAll(otherCommands());
    for (Tunable tunable : Tunable.values()) {
      all.add(
          command(
              "lnetctl set " + tunable,
              "",
              flags ->
                  new Request.SetTunable(
                      tunable, tunable.read(flags.operands(1, 1, "one value").get(0)))));
    }
    for (Request.RuleKind kind : Request.RuleKind.values()) {
      String name = kind.name().toLowerCase(Locale.ROOT);
      for (String start : List.of("lnetctl fault " + name + " ", "lctl net_" + name + "_")) {
        all.add(
            command(
                start + "add",
                RULE_FLAGS + (kind == Request.RuleKind.DROP ? " health_error/e=" : " latency/l="),
                flags -> ruleAdd(kind, flags)));
        all.add(command(start + "del", "source/s= dest/d= all/a", flags -> ruleDel(kind, flags)));
        all.add(
            command(
                start + (start.startsWith("lctl") ? "list" : "show"),
                "",
                flags -> new Request.RuleShow(kind)));
        all.add(command(start + "reset", "", flags -> new Request.RuleReset(kind)));
      }
    }
    return List.copyOf(all);
  }

  private static List<Command> netAndPeerCommands() {
    return List.of(
        command(
            "lnetctl ping",
            "source/s= timeout/t=",
            flags ->
                new Request.Ping(
                    targets(flags),
                    flags.optional("source", Nid::parse),
                    flags.number("timeout", 0, MOST_SECONDS, UNSET),
                    false)),
        command(
            "lnetctl discover",
            "force/f",
            flags -> new Request.Discover(targets(flags), flags.has("force"))),
        command(
            "lnetctl net add", "net/n= if/i= nid=", flags -> new Request.NetAdd(interfaces(flags))),
        command(
            "lnetctl net del", "net/n= if/i= nid=", flags -> new Request.NetDel(interfaces(flags))),
        command(
            "lnetctl net show",
            "net/n= verbose/v?",
            flags -> new Request.NetShow(flags.optional("net", Net::parse), verbosity(flags))),
        command(
            "lnetctl net set", "nid/n= all/a health/t= net/i= lnd-timeout/l=", CommandLine::netSet),
        command(
            "lnetctl peer add",
            "prim_nid/k= nid/n= non_mr/m lock_prim/l",
            flags ->
                new Request.PeerAdd(
                    flags.required("prim_nid", Nid::parse),
                    nids(flags, "nid"),
                    !flags.has("non_mr"),
                    flags.has("lock_prim"))),
        command(
            "lnetctl peer del",
            "prim_nid/k= nid/n= force/f",
            flags ->
                new Request.PeerDel(
                    flags.required("prim_nid", Nid::parse),
                    nids(flags, "nid"),
                    flags.has("force"))),
        command(
            "lnetctl peer show",
            "nid/n= verbose/v?",
            flags -> new Request.PeerShow(nids(flags, "nid"), verbosity(flags))),
        command("lnetctl peer list", "", flags -> new Request.PeerList()),
        command(
            "lnetctl peer set",
            "nid/n= all/a health/t=",
            flags -> new Request.PeerHealth(oneOrAll(flags), health(flags))));
  }

  private static List<Command> otherCommands() {
    return List.of(
        command(
            "lnetctl route add",
            "net/n= gateway/g= hop|hop-count/c= priority/p=",
            flags ->
                new Request.RouteAdd(
                    flags.required("net", Net::parse),
                    flags.required("gateway", NidExpression::expand),
                    hops(flags),
                    flags.number("priority", 0, MOST, 0))),
        command(
            "lnetctl route del",
            "net/n= gateway/g=",
            flags ->
                new Request.RouteDel(
                    flags.required("net", Net::parse),
                    flags.required("gateway", NidExpression::expand))),
        command(
            "lnetctl route show",
            "net/n= gateway/g= hop|hop-count/c= priority/p= verbose/v?",
            flags ->
                new Request.RouteShow(
                    flags.optional("net", Net::parse),
                    nids(flags, "gateway"),
                    hops(flags),
                    flags.number("priority", 0, MOST, UNSET),
                    flags.has("verbose"))),
        command("lnetctl routing show", "", flags -> new Request.RoutingShow()),
        command("lnetctl global show", "", flags -> new Request.GlobalShow()),
        command("lnetctl stats show", "", flags -> new Request.StatsShow()),
        command("lnetctl stats reset", "", flags -> new Request.StatsReset()),
        command(
            "lnetctl udsp add", "src/s= dst/d= rte/r= priority/p= idx/i=", CommandLine::udspAdd),
        command("lnetctl udsp del", "idx/i= all/a", CommandLine::udspDel),
        command(
            "lnetctl udsp show",
            "idx/i=",
            flags -> new Request.UdspShow(flags.number("idx", UNSET, MOST, UNSET))),
        command("lnetctl debug recovery", "local/l peer/p", CommandLine::recovery),
        command("lnetctl export", "backup/b", flags -> new Request.Export(flags.has("backup"))),
        command("lctl ping", "", CommandLine::plainPing),
        command("lctl list_nids", "", CommandLine::listNids),
        command("lctl set_param", "", CommandLine::setParam));
  }

  private static List<Nid> targets(Flags flags) {
    return NidExpression.expand(String.join(" ", flags.operands(1, MOST, "a NID")));
  }

  private static List<Nid> nids(Flags flags, String name) {
    return flags.has(name) ? flags.required(name, NidExpression::expand) : List.of();
  }

  private static int verbosity(Flags flags) {
    return flags.number("verbose", 0, MOST, 0);
  }

  private static int health(Flags flags) {
    return flags.required("health", text -> (int) Flags.number(text, 0, 1_000));
  }

  private static int hops(Flags flags) {
    int hops = flags.number("hop", UNSET, 255, UNSET);
    if (hops == 0) {
      throw flags.refusal("--hop must be from 1 to 255");
    }
    return hops;
  }

  private static @Nullable Nid oneOrAll(Flags flags) {
    flags.requireOneOf("nid", "all");
    return flags.optional("nid", Nid::parse);
  }

  private static Request.Interfaces interfaces(Flags flags) {
    if (!flags.has("net") && !flags.has("nid")) {
      throw flags.refusal("give --net or --nid");
    }
    List<String> devices =
        flags.has("if") ? flags.required("if", text -> List.of(text.split(",", -1))) : List.of();
    return new Request.Interfaces(
        flags.optional("net", Net::parse), devices, flags.optional("nid", Nid::parse));
  }

  private static Request netSet(Flags flags) {
    flags.requireOneOf("health", "lnd-timeout");
    flags.requireOneOf("health", "net");
    return flags.has("health")
        ? new Request.NetHealth(oneOrAll(flags), health(flags))
        : new Request.NetTimeout(
            flags.required("net", Net::parse), flags.number("lnd-timeout", 0, MOST_SECONDS, 0));
  }

  private static Request udspAdd(Flags flags) {
    boolean source = flags.has("src");
    boolean destination = flags.has("dst");
    boolean router = flags.has("rte");
    if (flags.has("priority")
        ? router || source == destination
        : !destination || source == router) {
      throw flags.refusal(
          "give --priority with one of --src and --dst, or --dst with one of --src and --rte");
    }
    return new Request.UdspAdd(
        flags.optional("src", NidExpression::parse),
        flags.optional("dst", NidExpression::parse),
        flags.optional("rte", NidExpression::parse),
        flags.number("priority", 0, MOST, UNSET),
        flags.number("idx", 0, MOST, UNSET));
  }

  private static Request udspDel(Flags flags) {
    flags.requireOneOf("idx", "all");
    return new Request.UdspDel(flags.number("idx", UNSET, MOST, UNSET));
  }

  private static Request recovery(Flags flags) {
    flags.requireOneOf("local", "peer");
    return new Request.RecoveryShow(flags.has("local"));
  }

  private static Request ruleAdd(Request.RuleKind kind, Flags flags) {
    flags.requireOneOf("rate", "interval");
    int latency =
        kind == Request.RuleKind.DELAY
            ? flags.required("latency", text -> (int) Flags.number(text, 1, MOST_SECONDS))
            : 0;
    List<Health> errors = Stream.of(Health.values()).filter(health -> health != Health.OK).toList();
    return new Request.RuleAdd(
        kind,
        flags.required("source", Request.Side::parse),
        flags.required("dest", Request.Side::parse),
        flags.all("message", text -> oneOf(List.of(Header.Type.values()), text)),
        flags.all("portal", text -> (int) Flags.number(text, 0, 63)),
        flags.number("rate", 1, MOST, 0),
        flags.number("interval", 1, MOST_SECONDS, 0),
        latency,
        flags
            .all(
                "health_error",
                text -> text.equalsIgnoreCase("random") ? errors : List.of(oneOf(errors, text)))
            .stream()
            .flatMap(List::stream)
            .distinct()
            .toList());
  }

  private static Request ruleDel(Request.RuleKind kind, Flags flags) {
    flags.requireOneOf("source", "all");
    flags.requireOneOf("dest", "all");
    return flags.has("all")
        ? new Request.RuleDel(kind, Request.Side.ANY, Request.Side.ANY)
        : new Request.RuleDel(
            kind,
            flags.required("source", Request.Side::parse),
            flags.required("dest", Request.Side::parse));
  }

  private static <T extends Enum<T>> T oneOf(List<T> choices, String text) {
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'"
                        + text
                        + "' is not one of "
                        + choices.stream()
                            .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(", "))));
  }

  private static Request plainPing(Flags flags) {
    List<String> words = flags.operands(1, 2, "a NID, and then a timeout if you want one");
    return new Request.Ping(
        List.of(Nid.parse(words.get(0).replaceFirst("^12345-", ""))),
        null,
        words.size() > 1 ? (int) Flags.number(words.get(1), 0, MOST_SECONDS) : UNSET,
        true);
  }

  private static Request listNids(Flags flags) {
    List<String> words = flags.operands(0, 1, "nothing, or 'all'");
    if (!words.isEmpty() && !words.get(0).equals("all")) {
      throw flags.refusal("'" + words.get(0) + "' is not expected; give nothing, or 'all'");
    }
    return new Request.ListNids(!words.isEmpty());
  }

  private static Request setParam(Flags flags) {
    Map<String, Integer> given = new TreeMap<>();
    ArrayDeque<String> words =
        new ArrayDeque<>(flags.operands(1, MOST, "fail_loc=VALUE or fail_val=VALUE"));
    while (!words.isEmpty()) {
      String[] parts = words.remove().split("=", 2);
      if (!parts[0].equals("fail_loc") && !parts[0].equals("fail_val")) {
        throw flags.refusal(
            "lnetlab has no parameter '" + parts[0] + "'; it has fail_loc and fail_val");
      }
      if (parts.length == 1 && words.isEmpty()) {
        throw flags.refusal(parts[0] + " needs a value");
      }
      given.put(
          parts[0],
          (int)
              Flags.number(
                  parts.length > 1 ? parts[1] : words.remove(), Integer.MIN_VALUE, 0xFFFF_FFFFL));
    }
    return new Request.SetFailLoc(given.get("fail_loc"), given.get("fail_val"));
  }
}
