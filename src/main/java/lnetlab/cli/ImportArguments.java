package lnetlab.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.config.Address;
import lnetlab.config.Import;
import lnetlab.config.ImportOptions;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.release.Release;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The node lists that {@code import} takes, and what each says of its nodes. */
final class ImportArguments {
  @Parameters(
      paramLabel = "NODES=FILE",
      arity = "1..*",
      description =
          "An lnet.conf, export, modprobe file or script of a node, or of a list such as 'cn[001-400]'. A node that is named twice has both files. In FILE, %%h is each node's name.")
  private List<String> files;

  @Option(
      names = "--address",
      paramLabel = "NODES=IPS",
      description =
          "An address for each of the nodes, as in 'cn[1-9]=10.1.0.[1-9]'. Repeat it for each interface. NODES=DEVICE=IPS also says which interface has it.")
  private List<String> addresses = new ArrayList<>();

  @Option(
      names = "--driver",
      paramLabel = "RELEASE",
      description = "The release that the nodes run, if their files do not show it.")
  private @Nullable Release release;

  @Option(
      names = "--servers",
      paramLabel = "NODES",
      description =
          "Makes the workload file I/O to these, from every other node that does not forward.")
  private List<String> servers = new ArrayList<>();

  @Option(
      names = "--mds",
      paramLabel = "NODE",
      description = "The metadata server, which is no client.")
  private List<String> mds = new ArrayList<>();

  @Option(
      names = "--failover",
      paramLabel = "NODES",
      description =
          "Servers that are partners two by two, as in 'oss[01-16]', or side by side, as in 'oss[01-08]=oss[09-16]'.")
  private List<String> failover = new ArrayList<>();

  @Option(
      names = "--switch",
      paramLabel = "NAME=NIDS",
      description = "A switch, and the NIDs or the nodes that are plugged into it.")
  private List<String> switches = new ArrayList<>();

  @Option(
      names = "--bandwidth",
      paramLabel = "RATE",
      description = "That of each link. 100Gbps is assumed.")
  private @Nullable String bandwidth;

  private final Map<String, List<Path>> filesByNode = new LinkedHashMap<>();

  Import read() {
    files.forEach(given -> read("", given, this::addFile));
    Map<String, List<Address>> addressesByNode = new LinkedHashMap<>();
    addresses.forEach(
        given -> read("--address ", given, text -> addAddresses(text, addressesByNode)));
    Map<String, List<String>> members = new LinkedHashMap<>();
    switches.forEach(
        given ->
            read(
                "--switch ",
                given,
                text ->
                    members
                        .computeIfAbsent(
                            before(text, "NAME=NIDS, as in 'leaf1=10.2.0.[1-8]@o2ib2'"),
                            unused -> new ArrayList<>())
                        .addAll(
                            Brackets.select(
                                after(text),
                                Import.MOST_NODES,
                                word ->
                                    word.contains("@")
                                        ? List.of(Nid.parse(word).toString())
                                        : called(word)))));
    List<String> serving = gather("--servers ", servers, this::nodes).stream().distinct().toList();
    List<String> partners = gather("--failover ", failover, text -> partners(text, serving));
    Long rate =
        gather(
                "--bandwidth ",
                Stream.ofNullable(bandwidth).toList(),
                text -> List.of(Units.bandwidth(text)))
            .stream()
            .findFirst()
            .orElse(null);
    return Import.read(
        filesByNode,
        new ImportOptions(
            addressesByNode,
            release,
            serving,
            gather("--mds ", mds, this::nodes),
            partners,
            members,
            rate));
  }

  List<Path> inputs() {
    return filesByNode.values().stream().flatMap(List::stream).distinct().toList();
  }

  private static void read(String option, String given, Consumer<String> reader) {
    try {
      reader.accept(given);
    } catch (IllegalArgumentException bad) {
      throw new BadInput(option + Names.quote(given) + ": " + bad.getMessage());
    }
  }

  private static <T> List<T> gather(
      String option, List<String> given, Function<String, List<T>> reader) {
    List<T> all = new ArrayList<>();
    given.forEach(each -> read(option, each, text -> all.addAll(reader.apply(text))));
    return all;
  }

  private static String before(String text, String form) {
    if (text.indexOf('=') <= 0 || after(text).isEmpty()) {
      throw new IllegalArgumentException("write " + form);
    }
    return text.substring(0, text.indexOf('='));
  }

  private static String after(String text) {
    return text.substring(text.indexOf('=') + 1);
  }

  private void addFile(String text) {
    for (String name :
        Brackets.select(
            before(text, "NAME=FILE, as in client=/etc/lnet.conf or 'cn[001-400]=lnet.conf'"),
            Import.MOST_NODES,
            List::of)) {
      if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,99}")) {
        throw new IllegalArgumentException("a name has letters, digits, '.', '_' and '-'");
      }
      Path literal = Path.of(after(text));
      filesByNode
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(Files.exists(literal) ? literal : Path.of(after(text).replace("%h", name)));
    }
  }

  private void addAddresses(String text, Map<String, List<Address>> byNode) {
    List<String> nodes = nodes(before(text, "NAME=IP, as in client=10.0.1.9"));
    List<Address> all = Address.parseAll(after(text));
    if (nodes.size() > 1 && all.size() != nodes.size()) {
      throw new IllegalArgumentException(
          "that is %s and %s; give one for each"
              .formatted(
                  Names.count(nodes.size(), "node"),
                  all.size() == 1 ? "1 address" : Names.number(all.size()) + " addresses"));
    }
    for (int i = 0; i < all.size(); i++) {
      byNode
          .computeIfAbsent(nodes.get(i % nodes.size()), unused -> new ArrayList<>())
          .add(all.get(i));
    }
  }

  private List<String> partners(String text, List<String> serving) {
    List<String> left = nodes(text.split("=", 2)[0]);
    List<String> right = text.contains("=") ? nodes(after(text)) : List.of();
    if (right.isEmpty() ? left.size() % 2 != 0 : left.size() != right.size()) {
      throw new IllegalArgumentException("that leaves a server with no partner");
    }
    List<String> all =
        right.isEmpty()
            ? left
            : IntStream.range(0, left.size())
                .boxed()
                .flatMap(i -> Stream.of(left.get(i), right.get(i)))
                .toList();
    all.stream()
        .filter(name -> !serving.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new IllegalArgumentException(name + " is not among --servers");
            });
    return all;
  }

  private List<String> nodes(String list) {
    List<String> nodes = Brackets.select(list, Import.MOST_NODES, this::called);
    if (nodes.isEmpty()) {
      throw new IllegalArgumentException("that leaves no node");
    }
    return nodes;
  }

  private List<String> called(String word) {
    List<String> found =
        filesByNode.containsKey(word)
            ? List.of(word)
            : filesByNode.keySet().stream()
                .filter(name -> NodeTable.stemOf(name).equals(word))
                .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(Names.unknown("node", word, filesByNode.keySet()));
    }
    return found;
  }
}
