package lnetlab.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.config.Import;
import lnetlab.core.address.Nid;
import lnetlab.io.Brackets;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description = "Writes a scenario from real nodes' LNet configuration, and checks it.")
final class ImportCommand implements Callable<Integer> {
  private record Answer(
      String scenario,
      List<Import.Node> nodes,
      List<String> ignored,
      List<String> warnings,
      List<String> assumptions) {}

  private static final int MOST_GROUPS_SHOWN = 12;
  private static final int MOST_IGNORED_SHOWN = 8;

  @Spec private CommandSpec spec;
  @Mixin private ImportArguments arguments;

  @Option(names = "--strict", description = "Exits with 1 if there is a warning.")
  private boolean strict;

  @Mixin private OutputOptions output;

  @Override
  public Integer call() {
    Import site = arguments.read();
    Path scenario;
    try (OutFolder folder = output.claim("import", arguments.inputs())) {
      scenario = folder.write("scenario.yaml", site.scenario());
      folder.commit();
    }
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.print(
          Json.pretty(
              new Answer(
                  scenario.toString(),
                  site.nodes(),
                  site.ignored(),
                  site.warnings(),
                  site.assumptions())));
    } else {
      print(site, scenario, out);
    }
    return Exit.expected(!strict || site.warnings().isEmpty());
  }

  private static void print(Import site, Path scenario, PrintWriter out) {
    printList("Warnings:", site.warnings(), Integer.MAX_VALUE, out);
    long madeUp = site.nodes().stream().filter(Import.Node::madeUp).count();
    out.println(
        "Imported "
            + Names.count(site.nodes().size() - madeUp, "node")
            + ", and made up "
            + (madeUp == 0 ? "none" : madeUp)
            + ".\n");
    Collection<List<Import.Node>> groups =
        site.nodes().stream()
            .collect(
                Collectors.groupingBy(
                    node ->
                        List.of(
                            node.name().replaceAll("\\d", ""),
                            role(node),
                            node.nids().stream().map(nid -> Nid.parse(nid).net()).toList(),
                            routes(node)),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values();
    Table table = new Table();
    groups.stream()
        .limit(MOST_GROUPS_SHOWN)
        .forEach(
            alike ->
                table.row(
                    fold(alike, Import.Node::name),
                    role(alike.get(0)),
                    IntStream.range(0, alike.get(0).nids().size())
                            .mapToObj(i -> fold(alike, node -> node.nids().get(i)))
                            .collect(Collectors.joining(", "))
                        + routes(alike.get(0))));
    out.print(table);
    out.println(
        groups.size() > MOST_GROUPS_SHOWN
            ? "  and " + Names.count(groups.size() - MOST_GROUPS_SHOWN, "more kind") + " of node\n"
            : "");
    printList("Ignored:", site.ignored(), MOST_IGNORED_SHOWN, out);
    printList("Assumed:", site.assumptions(), Integer.MAX_VALUE, out);
    out.println("The scenario is " + scenario + ". Try it with 'lnetlab run' or 'lnetlab assess'.");
  }

  private static String fold(List<Import.Node> nodes, Function<Import.Node, String> part) {
    return Names.some(Brackets.folded(nodes.stream().map(part).toList()));
  }

  private static String role(Import.Node node) {
    return (node.madeUp() ? "made-up " : "") + (node.forwarding() ? "router" : "host");
  }

  private static String routes(Import.Node node) {
    return node.routes().stream()
        .collect(
            Collectors.groupingBy(Import.Route::net, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(far -> "; to " + far.getKey() + " by " + Names.count(far.getValue(), "gateway"))
        .collect(Collectors.joining());
  }

  private static void printList(String heading, List<String> items, int most, PrintWriter out) {
    if (!items.isEmpty()) {
      out.println(heading);
      items.stream().limit(most).forEach(item -> out.println("  " + item));
      out.println(
          items.size() > most
              ? "  and " + (items.size() - most) + " more, which --json lists\n"
              : "");
    }
  }
}
