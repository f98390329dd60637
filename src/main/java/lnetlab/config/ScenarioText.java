package lnetlab.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.io.Brackets;
import lnetlab.io.Units;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Release;
import lnetlab.rpc.FileParameter;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.FabricSpec;
import lnetlab.scenario.spec.FilesSpec;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.LnetSpec;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Origin;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes a site as a scenario, with a comment on all that is made up. */
final class ScenarioText {
  private record Way(Net net, int hops, int priority) {}

  /** Nodes that are written once have these in common. */
  private record Sameness(String stem, boolean imported, List<Net> nets, NodeSpec spec) {}

  private static final int LONGEST_KEY = 100;

  private final ImportOptions options;
  private final List<String> assumptions = new ArrayList<>();
  private final ImportedSite site;
  private final Tuning tuning;
  private final Notes notes;

  /** By the key that they stand above: one at the top, or {@code nodes.NAME}. */
  private final Map<String, List<String>> comments = new HashMap<>();

  private final Map<FileParameter, Integer> commonToFiles = new EnumMap<>(FileParameter.class);

  ScenarioText(ImportedSite site, Tuning tuning, ImportOptions options, Notes notes) {
    this.options = options;
    this.site = site;
    this.tuning = tuning;
    this.notes = notes;
    // The first node that has a value gives it to all, since a client's setting means nothing to a
    // server, nor the reverse.
    List<FileTuning> given =
        site.imported().stream().map(node -> requireNonNull(node.config).fileIo).toList();
    given.forEach(each -> each.ofAll.forEach(commonToFiles::putIfAbsent));
    given.forEach(each -> each.own.forEach(commonToFiles::putIfAbsent));
  }

  String write() {
    return commented(ScenarioFile.empty().edit(this::write));
  }

  List<String> assumptions() {
    return List.copyOf(assumptions);
  }

  private void write(ScenarioFile.Draft draft) {
    String name = site.imported().size() == 1 ? site.imported().get(0).name : "site";
    comment("version", "Written by lnetlab import.");
    draft.version = ScenarioFile.FORMAT;
    draft.name = "imported-" + name.substring(0, Math.min(name.length(), 60));
    if (tuning.releases.areAssumed()) {
      comment(
          "driver",
          "Assumed: the release, on which the default timeouts depend. --driver gives it.");
    }
    draft.driver = DriverSpec.of(tuning.releases.common(), null);
    draft.lnet = parameters(tuning::isAtTop, tuning::common);
    site.nodes().stream()
        .collect(
            Collectors.groupingBy(
                node ->
                    new Sameness(
                        node.name.replaceAll("\\d+", "0"),
                        node.isImported(),
                        node.nids.stream().map(Nid::net).toList(),
                        specOf(node, List.of())),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .forEach(alike -> writeGroup(alike, draft.nodes));
    options
        .switches()
        .forEach(
            (key, members) ->
                draft.switches.put(
                    key,
                    List.of(
                        new NidList(
                            members.stream()
                                .flatMap(member -> site.nidsOf(member, "--switch " + key))
                                .distinct()
                                .toList()))));
    writeFabric(draft);
    draft.files =
        FilesSpec.of(
            commonToFiles,
            options.mds(),
            options.failover().isEmpty() ? List.of() : List.of(lists(options.failover())));
    comment("commands", "What the files configure beyond the keys above.");
    site.nodes().stream()
        .collect(
            Collectors.groupingBy(
                this::commandsOf,
                LinkedHashMap::new,
                Collectors.mapping(node -> node.name, Collectors.toList())))
        .forEach(
            (lines, nodes) ->
                lines.forEach(
                    line ->
                        draft.commands.add(
                            new CommandEntry(null, null, lists(nodes), line, null, true))));
    if (options.servers().isEmpty()) {
      comment("files", "These count once the workload has file I/O, such as op: write.");
      writeWorkload(draft.workload);
    } else {
      writeFileIo(draft.workload);
    }
    site.imported().stream()
        .flatMap(node -> node.routes.stream())
        .flatMap(route -> site.ownerOf(route.gateway()).stream())
        .findFirst()
        .ifPresent(
            router ->
                comment(
                    "faults",
                    "To lose a router, add: --set 'faults=[{kind: power-off, node: %s, at: 62s, until: 242s}]'"
                        .formatted(router)));
  }

  private void writeFabric(ScenarioFile.Draft draft) {
    long bandwidth = requireNonNullElse(options.bandwidth(), ImportOptions.ASSUMED_BANDWIDTH);
    draft.fabric =
        new FabricSpec(
            null, new FabricSpec.Quality(null, null, bandwidth, null, null), null, null, List.of());
    assume(
        "fabric",
        options.bandwidth() == null
            ? "Every link carries 100 Gbit/s, with lnetlab's default latency. --bandwidth gives the real figure."
            : "Every link has lnetlab's default latency.");
  }

  private void assume(String key, String sentence) {
    assumptions.add(sentence);
    comment(key, "Assumed: " + StringUtils.uncapitalize(sentence));
  }

  /** Node lists that are each short enough for a name. */
  private static List<String> lists(List<String> names) {
    return parts(names, name -> name).stream().map(Brackets::fold).toList();
  }

  private static <T> List<List<T>> parts(List<T> nodes, Function<T, String> name) {
    if (nodes.size() == 1
        || Brackets.fold(nodes.stream().map(name).toList()).length() <= LONGEST_KEY) {
      return List.of(nodes);
    }
    int half = nodes.size() / 2;
    return Stream.concat(
            parts(nodes.subList(0, half), name).stream(),
            parts(nodes.subList(half, nodes.size()), name).stream())
        .toList();
  }

  private void writeGroup(List<SiteNode> alike, Map<String, NodeSpec> nodes) {
    for (List<SiteNode> members : parts(alike, node -> node.name)) {
      SiteNode first = members.get(0);
      String name = Brackets.fold(members);
      NodeSpec spec =
          specOf(
              first,
              IntStream.range(0, first.nids.size())
                  .mapToObj(
                      i -> new NidList(members.stream().map(node -> node.nids.get(i)).toList()))
                  .toList());
      nodes.put(name, spec);
      String key = "nodes." + name;
      if (first.isImported()) {
        comment(
            key,
            "From "
                + Notes.names(
                    members.stream()
                        .flatMap(node -> requireNonNull(node.config).files.stream())
                        .distinct()
                        .toList())
                + ".");
      }
      if (members.stream().allMatch(node -> node.comments.equals(first.comments))) {
        first.comments.forEach(comment -> comment(key, comment));
      } else {
        comment(
            key,
            first.isImported()
                ? "Made up: some of their addresses."
                : "Made up, all of them. Of "
                    + first
                    + ": "
                    + String.join(" ", first.comments).replace("Made up: ", ""));
      }
      List<Parameter> own =
          spec.lnet().settings().stream()
              .map(Parameter.Setting::parameter)
              .filter(Tuning::isShared)
              .toList();
      if (!own.isEmpty()) {
        comment(
            key, "It has its own " + Notes.list(own) + ", so a change at the top passes it by.");
      }
    }
  }

  private static LnetSpec parameters(Predicate<Parameter> which, ToIntFunction<Parameter> value) {
    return new LnetSpec(
        Stream.of(Parameter.values())
            .filter(which)
            .map(each -> new Parameter.Setting(each, value.applyAsInt(each)))
            .toList());
  }

  private NodeSpec specOf(SiteNode node, List<NidList> nids) {
    LnetSpec parameters =
        parameters(
            each -> tuning.get(node, each) != tuning.inherited(node, each),
            each -> tuning.get(node, each));
    Map<String, NodeSpec.NetSpec> nets = new LinkedHashMap<>();
    for (Net net : node.nets()) {
      Integer timeout = unusual(node, net, NetSetting.TIMEOUT);
      nets.put(
          net.toString(),
          new NodeSpec.NetSpec(
              timeout == null ? null : timeout * Time.SECOND,
              unusual(node, net, NetSetting.CREDITS),
              unusual(node, net, NetSetting.PEER_CREDITS),
              unusual(node, net, NetSetting.RETRY_COUNT)));
    }
    nets.values().removeIf(Forms.empty(NodeSpec.NetSpec.class)::equals);
    Release release = tuning.release(node);
    return NodeSpec.ofGroup(nids, routesOf(node), node.forwards)
        .tuned(parameters, nets)
        .withDriver(release.equals(tuning.releases.common()) ? null : DriverSpec.of(release, null));
  }

  private @Nullable Integer unusual(SiteNode node, Net net, NetSetting setting) {
    int given = tuning.given(node, net, setting).orElse(-1);
    int value = tuning.get(node, net, setting);
    boolean stated = given > 0 || (given == 0 && setting == NetSetting.RETRY_COUNT);
    return stated && value != tuning.usual(node, net, setting) ? value : null;
  }

  private static List<NodeSpec.RouteSpec> routesOf(SiteNode node) {
    Map<Way, List<String>> gateways = new LinkedHashMap<>();
    for (SitePlan.Route route : node.routes) {
      gateways
          .computeIfAbsent(
              new Way(route.net(), route.hops(), route.priority()), unused -> new ArrayList<>())
          .add(route.gateway().toString());
    }
    List<NodeSpec.RouteSpec> routes = new ArrayList<>();
    gateways.forEach(
        (way, list) ->
            routes.add(
                new NodeSpec.RouteSpec(
                    way.net(),
                    lists(list),
                    way.hops() == SitePlan.HOPS_UNSET ? null : way.hops(),
                    way.priority() == 0 ? null : way.priority())));
    return routes;
  }

  private List<String> commandsOf(SiteNode node) {
    List<String> lines = new ArrayList<>();
    for (Net net : node.nets()) {
      if (tuning.given(node, net, NetSetting.TIMEOUT).orElse(-1) == 0
          && !Drivers.of(net).derivesTimeout(tuning.release(node))) {
        lines.add("lnetctl net set --net " + net + " --lnd-timeout 0");
      }
    }
    if (node.config != null) {
      node.config.peers.forEach(peer -> peerCommand(node, peer).ifPresent(lines::add));
      lines.addAll(node.config.policies);
      node.config.fileIo.own.forEach(
          (parameter, value) -> {
            if (!value.equals(commonToFiles.get(parameter))) {
              lines.add(
                  "lctl set_param "
                      + (parameter.isOfImports() ? "osc.*." : "")
                      + parameter
                      + "="
                      + value);
            }
          });
    }
    return lines.stream().distinct().toList();
  }

  private Optional<String> peerCommand(SiteNode node, NodeConfig.Peer peer) {
    Nid primary = peer.nids().get(0);
    Optional<SiteNode> owner = site.ownerOf(primary);
    if (!peer.configured() || owner.isEmpty()) {
      return Optional.empty();
    }
    boolean gateway = node.routes.stream().anyMatch(route -> peer.nids().contains(route.gateway()));
    if (gateway || peer.nids().stream().anyMatch(node.nids::contains)) {
      notes.ignore(
          peer.line(),
          "the peer " + primary,
          gateway ? "the check of a gateway discovers it" : "it is the node itself");
      return Optional.empty();
    }
    String others =
        peer.nids().stream().skip(1).limit(127).map(Nid::toString).collect(Collectors.joining(","));
    return Optional.of(
        "lnetctl peer add --prim_nid "
            + primary
            + (others.isEmpty() ? "" : " --nid " + others)
            + (peer.multiRail() ? "" : " --non_mr"));
  }

  private void writeWorkload(List<OperationSpec> workload) {
    List<Traffic.Flow> flows = Traffic.of(site);
    for (Traffic.Flow flow : flows) {
      Nid target = flow.to().nidOn(flow.net());
      workload.add(
          OperationSpec.steadyPuts(
                  "load-" + (workload.size() + 1),
                  flow.from().name,
                  target.equals(flow.to().nids.get(0)) ? flow.to().name : target.toString(),
                  null,
                  60,
                  5 * Time.SECOND)
              .startingAt(When.at(5 * Time.SECOND)));
    }
    if (workload.isEmpty()) {
      notes.warn(null, "no two nodes can reach each other, so the scenario has no workload");
      return;
    }
    assume(
        "workload",
        "The load is five minutes of PUTs of 1 MiB, each with an ACK. With --servers it is file I/O.");
  }

  private void writeFileIo(List<OperationSpec> workload) {
    List<String> clients = Traffic.clients(site, options).stream().map(node -> node.name).toList();
    if (clients.isEmpty()) {
      throw new BadInput("--servers: every node is a server or a router, which leaves no client");
    }
    long pace = Traffic.pace((long) clients.size() * options.servers().size());
    workload.add(
        new OperationSpec(
            "load",
            When.at(5 * Time.SECOND),
            OpKind.WRITE,
            lists(clients),
            lists(options.servers()),
            null,
            new OperationSpec.Repetition(
                null, Traffic.FILE_IO_SECONDS * Time.SECOND, pace, null, null, pace),
            Forms.empty(OperationSpec.Addressing.class),
            OperationSpec.FileIo.NONE));
    assume(
        "workload",
        "The load is light: for twelve minutes, each client writes 1 MiB to each server every "
            + Units.formatTime(pace)
            + ".");
  }

  private void comment(String key, String comment) {
    comments.computeIfAbsent(key, unused -> new ArrayList<>()).add(comment);
  }

  private String commented(ScenarioFile file) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Object> top : file.toDocument(Origin.named("")).tree().entrySet()) {
      if (top.getKey().equals("nodes")) {
        text.append("nodes:\n");
        Document.asMap(top.getValue())
            .forEach(
                (name, node) ->
                    text.append(above("nodes." + name, "  "))
                        .append(yaml("nodes", Map.of(name, node)).split("\n", 2)[1]));
      } else {
        text.append(above(top.getKey(), "")).append(yaml(top.getKey(), top.getValue()));
      }
    }
    return text + above("faults", "");
  }

  private static String yaml(String key, Object value) {
    return Document.of(Origin.named(""), Map.of(key, value)).toYaml();
  }

  /** A file's name could hold what ends a line, or what YAML forbids. */
  private String above(String key, String indent) {
    return comments.getOrDefault(key, List.of()).stream()
        .map(comment -> indent + "# " + comment.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + "\n")
        .collect(Collectors.joining());
  }
}
