package lnetlab.app.lnetctl;

import static lnetlab.app.lnetctl.CommandLine.MOST;
import static lnetlab.app.lnetctl.CommandLine.MOST_SECONDS;
import static lnetlab.app.lnetctl.CommandLine.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import lnetlab.release.Change;

/** Reads the lines for drop and delay rules, in the spelling of either tool. */
final class RuleLines {
  private static final String FLAGS = "source/s= dest/d= rate/r= interval/i= portal/p= message/m=";

  private RuleLines() {}

  static List<CommandLine.Command> commands() {
    List<CommandLine.Command> all = new ArrayList<>();
    for (Request.RuleKind kind : Request.RuleKind.values()) {
      String name = kind.name().toLowerCase(Locale.ROOT);
      for (boolean lctl : List.of(false, true)) {
        String start = lctl ? "lctl net_" + name + "_" : "lnetctl fault " + name + " ";
        UnaryOperator<Request> dated =
            request -> lctl ? request : Request.Later.command(Change.NETLINK_FAULTS, request);
        String more = kind == Request.RuleKind.DROP ? " health_error/e=" : " latency/l=";
        all.add(command(start + "add", FLAGS + more, flags -> dated.apply(ruleAdd(kind, flags))));
        all.add(
            command(
                start + "del",
                "source/s= dest/d= all/a",
                flags -> dated.apply(ruleDel(kind, flags))));
        all.add(
            command(
                start + (lctl ? "list" : "show"),
                "",
                flags -> dated.apply(new Request.RuleShow(kind, lctl))));
        all.add(command(start + "reset", "", flags -> dated.apply(new Request.RuleReset(kind))));
      }
    }
    return all;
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
}
