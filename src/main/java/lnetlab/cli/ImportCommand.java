package lnetlab.cli;

import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import lnetlab.config.Address;
import lnetlab.config.Import;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Table;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "import", description = "Writes a scenario from real nodes' LNet configuration.")
final class ImportCommand implements Callable<Integer> {
  private record Answer(
      String scenario, List<Import.Node> nodes, List<String> ignored, List<String> warnings) {}

  private static final int MOST_MADE_UP_SHOWN = 12;

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "NAME=FILE",
      arity = "1..*",
      description =
          "A node's lnet.conf, lnetctl export or modprobe file. A name given twice has both files.")
  private List<String> files;

  @Option(
      names = "--address",
      paramLabel = "NAME=IP",
      description =
          "An address of that host, for ip2nets and for interfaces that have only a name. Repeat it"
              + " for each. NAME=DEVICE=IP also says which interface has it.")
  private List<String> addresses = new ArrayList<>();

  @Option(
      names = "--driver",
      paramLabel = "RELEASE",
      description = "The release that the nodes run.")
  private @Nullable Release release;

  @Mixin private OutputOptions output;

  @Override
  public Integer call() {
    Map<String, List<Path>> byNode = filesByNode();
    Import site = Import.read(byNode, addressesOf(byNode.keySet()), release);
    Path scenario;
    try (OutFolder folder =
        output.claim("import", byNode.values().stream().flatMap(List::stream).toList())) {
      scenario = folder.write("scenario.yaml", site.scenario());
      folder.commit();
    }
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.print(
          Json.pretty(
              new Answer(scenario.toString(), site.nodes(), site.ignored(), site.warnings())));
    } else {
      print(site, scenario, out);
    }
    return Exit.AS_EXPECTED;
  }

  private Map<String, List<Path>> filesByNode() {
    Map<String, List<Path>> byNode = new LinkedHashMap<>();
    for (String given : files) {
      int equals = given.indexOf('=');
      String name = given.substring(0, Math.max(0, equals));
      if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,99}") || equals + 1 == given.length()) {
        throw new BadInput(
            Names.quote(given)
                + ": write NAME=FILE, as in client=/etc/lnet.conf; a name has letters, digits, '.', '_' and '-'");
      }
      try {
        byNode
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(Path.of(given.substring(equals + 1)));
      } catch (InvalidPathException bad) {
        throw new BadInput(Names.quote(given) + ": that is not a file's name");
      }
    }
    return byNode;
  }

  private Map<String, List<Address>> addressesOf(Set<String> names) {
    Map<String, List<Address>> byNode = new LinkedHashMap<>();
    for (String given : addresses) {
      String option = "--address " + Names.quote(given) + ": ";
      int equals = given.indexOf('=');
      if (equals <= 0) {
        throw new BadInput(option + "write NAME=IP, as in client=10.0.1.9");
      }
      String name = given.substring(0, equals);
      if (!names.contains(name)) {
        throw new BadInput(option + Names.unknown("node", name, names));
      }
      try {
        byNode
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(Address.parse(given.substring(equals + 1)));
      } catch (IllegalArgumentException bad) {
        throw new BadInput(option + bad.getMessage());
      }
    }
    return byNode;
  }

  private static void print(Import site, Path scenario, PrintWriter out) {
    long madeUp = site.nodes().stream().filter(Import.Node::madeUp).count();
    long imported = site.nodes().size() - madeUp;
    out.println(
        "Imported "
            + Names.count(imported, "node")
            + ", and made up "
            + (madeUp == 0 ? "none" : madeUp)
            + ".\n");
    Table table = new Table();
    site.nodes().stream()
        .limit(imported + MOST_MADE_UP_SHOWN)
        .forEach(
            node ->
                table.row(
                    node.name(),
                    (node.madeUp() ? "made-up " : "") + (node.forwarding() ? "router" : "host"),
                    describe(node)));
    out.print(table);
    if (madeUp > MOST_MADE_UP_SHOWN) {
      out.println("  and " + (madeUp - MOST_MADE_UP_SHOWN) + " more");
    }
    printList("Ignored:", site.ignored(), out);
    printList("Warnings:", site.warnings(), out);
    out.println(
        "\nThe scenario is " + scenario + ". Try it with 'lnetlab run' and '--engine sim'.");
  }

  private static String describe(Import.Node node) {
    Map<String, Long> gateways =
        node.routes().stream()
            .collect(
                Collectors.groupingBy(
                    Import.Route::net, LinkedHashMap::new, Collectors.counting()));
    return String.join(", ", node.nids())
        + gateways.entrySet().stream()
            .map(far -> "; to " + far.getKey() + " by " + Names.count(far.getValue(), "gateway"))
            .collect(Collectors.joining());
  }

  private static void printList(String heading, List<String> items, PrintWriter out) {
    if (!items.isEmpty()) {
      out.println("\n" + heading);
      items.forEach(item -> out.println("  " + item));
    }
  }
}
