package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.NetOptions;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/** Reads the command lines of {@code lnetctl} and {@code lctl}. */
public final class CommandLine {
  /** A command, its flags in the form that {@link Flags} takes, and how they make a request. */
  record Command(List<String> name, String flags, Function<Flags, Request> reader) {}

  private static final int UNSET = Request.UNSET;
  static final int MOST = Integer.MAX_VALUE;
  static final int MOST_SECONDS = 86_400;
  private static final int MOST_CREDITS = 32_768;
  private static final int MOST_CONNECTIONS = 127;
  private static final List<Command> COMMANDS = commands();

  private CommandLine() {}

  /**
   * Reads a line, or throws an {@link IllegalArgumentException} that names what we lack and says
   * what would be right.
   */
  public static Request parse(String line) {
    List<String> words = LctlLines.withNetLast(Words.split(line));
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

  static Command command(String name, String flags, Function<Flags, Request> reader) {
    return new Command(List.of(name.split(" ", -1)), flags, reader);
  }

  private static List<Command> commands() {
    List<Command> all = new ArrayList<>(netAndPeerCommands());
    all.addAll(otherCommands());
    for (Tunable tunable : Tunable.values()) {
      all.add(command("lnetctl set " + tunable, "", flags -> set(tunable, flags)));
    }
    all.addAll(RuleLines.commands());
    all.addAll(LctlLines.commands());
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
            "lnetctl net add",
            "net/n= if/i= nid= peer-timeout/t= peer-credits/c= peer-buffer-credits/b= credits/r= cpt/s= conns-per-peer/m= tos= skip-mr-route-setup/k auth-key/a= traffic-class/T=",
            CommandLine::netAdd),
        command(
            "lnetctl net del",
            "net/n= if/i= nid=",
            flags ->
                Request.Later.option(
                    flags.has("nid"), Change.NET_BY_NID, new Request.NetDel(interfaces(flags)))),
        command(
            "lnetctl net show",
            "net/n= verbose/v?",
            flags -> new Request.NetShow(flags.optional("net", Net::parse), verbosity(flags))),
        command(
            "lnetctl net set",
            "nid/n= all/a health/t= net/i= lnd-timeout/l= conns-per-peer/m=",
            CommandLine::netSet),
        command(
            "lnetctl peer add",
            "prim_nid/k= nid/n= non_mr/m lock_prim/l",
            flags ->
                Request.Later.option(
                    flags.has("lock_prim"),
                    Change.LOCKED_PRIMARY_NID,
                    new Request.PeerAdd(
                        flags.required("prim_nid", Nid::parse),
                        nids(flags, "nid"),
                        !flags.has("non_mr"),
                        flags.has("lock_prim")))),
        command(
            "lnetctl peer del",
            "prim_nid/k= nid/n= force/f",
            flags ->
                Request.Later.option(
                    flags.has("force"),
                    Change.LOCKED_PRIMARY_NID,
                    new Request.PeerDel(
                        flags.required("prim_nid", Nid::parse),
                        nids(flags, "nid"),
                        flags.has("force")))),
        command(
            "lnetctl peer show",
            "nid/n= verbose/v?",
            flags -> new Request.PeerShow(nids(flags, "nid"), verbosity(flags))),
        command("lnetctl peer list", "", flags -> new Request.PeerList()),
        command("lnetctl peer set", "nid/n= all/a health/t= state/s=", CommandLine::peerSet));
  }

  private static List<Command> otherCommands() {
    return List.of(
        command(
            "lnetctl route add",
            "net/n= gateway/g= hop|hop-count/c= priority/p= health_sensitivity/s=",
            flags ->
                new Request.RouteAdd(
                    flags.required("net", Net::parse),
                    flags.required("gateway", NidExpression::expand),
                    hops(flags),
                    flags.number("priority", 0, MOST, 0),
                    flags.number("health_sensitivity", 1, MOST, 1))),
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
        command(
            "lnetctl debug peer",
            "nid|prim_nid/k=",
            flags ->
                Request.Later.command(
                    Change.DEBUG_PEER, new Request.PeerDebug(flags.required("nid", Nid::parse)))),
        command(
            "lnetctl lnet configure",
            "all/a large/l",
            flags -> new Request.Configure(flags.has("all"))),
        command("lnetctl lnet unconfigure", "", flags -> new Request.Unconfigure()),
        command(
            "lnetctl import",
            "add/a del/d show/s",
            flags ->
                new Request.Import(
                    flags.has("show") ? "show" : flags.has("del") ? "del" : "add", file(flags))),
        command(
            "lnetctl export",
            "backup/b",
            flags -> new Request.Export(flags.has("backup"), file(flags))));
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

  private static @Nullable String file(Flags flags) {
    return flags.operands(0, 1, "one file, or none").stream().findFirst().orElse(null);
  }

  private static Request set(Tunable tunable, Flags flags) {
    Request request =
        new Request.SetTunable(tunable, tunable.read(flags.operands(1, 1, "one value").get(0)));
    return tunable == Tunable.MAX_RECOVERY_PING_INTERVAL
        ? Request.Later.command(Change.MAX_PING_INTERVAL, request)
        : request;
  }

  private static Request netAdd(Flags flags) {
    return Request.Later.option(
        flags.has("nid"),
        Change.NET_BY_NID,
        new Request.NetAdd(
            interfaces(flags),
            new Tunables(
                0,
                flags.number("credits", 0, MOST_CREDITS, 0),
                flags.number("peer-credits", 0, MOST_CREDITS, 0)),
            new NetOptions(
                flags.number("peer-timeout", 0, MOST_SECONDS, NetOptions.UNSET),
                flags.number("peer-buffer-credits", 0, MOST_CREDITS, NetOptions.UNSET),
                flags.number("conns-per-peer", 0, MOST_CONNECTIONS, NetOptions.UNSET),
                flags.number("tos", UNSET, 255, NetOptions.UNSET))));
  }

  private static Request netSet(Flags flags) {
    if (flags.has("conns-per-peer")) {
      flags.requireOneOf("conns-per-peer", "health");
      return new Request.NetConns(
          oneOrAll(flags), flags.number("conns-per-peer", 0, MOST_CONNECTIONS, 0));
    }
    flags.requireOneOf("health", "lnd-timeout");
    flags.requireOneOf("health", "net");
    return flags.has("health")
        ? new Request.NetHealth(oneOrAll(flags), health(flags))
        : Request.Later.option(
            true,
            Change.OWN_DRIVER_TIMEOUTS,
            new Request.NetTimeout(
                flags.required("net", Net::parse),
                flags.number("lnd-timeout", 0, MOST_SECONDS, 0)));
  }

  private static Request peerSet(Flags flags) {
    flags.requireOneOf("health", "state");
    return flags.has("health")
        ? new Request.PeerHealth(oneOrAll(flags), health(flags))
        : new Request.PeerState(oneOrAll(flags), flags.number("state", 0, 1, 0) == 1);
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
    return Request.Later.option(
        flags.has("all"),
        Change.DELETE_ALL_POLICIES,
        new Request.UdspDel(flags.number("idx", UNSET, MOST, UNSET)));
  }

  private static Request recovery(Flags flags) {
    flags.requireOneOf("local", "peer");
    return new Request.RecoveryShow(flags.has("local"));
  }

  /** The line, quoted so that a shell gives the tool the same words. */
  public static String forShell(String line) {
    return of(Words.split(line));
  }
}
