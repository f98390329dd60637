package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.rpc.FileParameter;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.FilesSpec;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.LnetSpec;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Origin;
import org.jspecify.annotations.Nullable;

/** Writes a site as a scenario, with a comment on all that is made up. */
final class ScenarioText {
  private record Way(Net net, int hops, int priority) {}

  private final ImportedSite site;
  private final Tuning tuning;
  private final Notes notes;

  /** By the key that they stand above: one at the top, or {@code nodes.NAME}. */
  private final Map<String, List<String>> comments = new HashMap<>();

  private final Map<FileParameter, Integer> commonToFiles = new EnumMap<>(FileParameter.class);

  private ScenarioText(ImportedSite site, Tuning tuning, Notes notes) {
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

  static String of(ImportedSite site, Tuning tuning, boolean releaseGiven, Notes notes) {
    ScenarioText out = new ScenarioText(site, tuning, notes);
    return out.commented(ScenarioFile.empty().edit(draft -> out.write(draft, releaseGiven)));
  }

  private void write(ScenarioFile.Draft draft, boolean releaseGiven) {
    String name = site.imported().size() == 1 ? site.imported().get(0).name : "site";
    comment(
        "version",
        "Written by lnetlab import. The fabric has lnetlab's default latency, and no limit on bandwidth.");
    draft.version = ScenarioFile.FORMAT;
    draft.name = "imported-" + name.substring(0, Math.min(name.length(), 60));
    if (!releaseGiven) {
      comment(
          "driver",
          "Made up: the release, which no file states. The default timeouts depend on it.");
    }
    draft.driver = DriverSpec.of(tuning.release(), null);
    // They stand at the top, so that one --set changes them on every node.
    draft.lnet =
        parameters(
            each ->
                tuning.common(each) != each.defaultIn(tuning.release())
                    || (tuning.isGiven(each) && each == Parameter.LNET_TRANSACTION_TIMEOUT),
            tuning::common);
    site.nodes().forEach(node -> draft.nodes.put(node.name, specOf(node)));
    draft.files = FilesSpec.of(commonToFiles, List.of(), List.of());
    comment("files", "These count once the workload has file I/O, such as op: write.");
    comment("commands", "What the files configure beyond the keys above. These run at boot.");
    site.nodes().forEach(node -> draft.commands.addAll(commandsOf(node)));
    writeWorkload(draft.workload);
  }

  private static LnetSpec parameters(Predicate<Parameter> which, ToIntFunction<Parameter> value) {
    return new LnetSpec(
        Stream.of(Parameter.values())
            .filter(which)
            .map(each -> new Parameter.Setting(each, value.applyAsInt(each)))
            .toList());
  }

  private NodeSpec specOf(SiteNode node) {
    LnetSpec parameters =
        parameters(
            each -> tuning.get(node, each) != tuning.common(each), each -> tuning.get(node, each));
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
    String key = "nodes." + node.name;
    node.comments.forEach(comment -> comment(key, comment));
    List<Parameter> own =
        parameters.settings().stream()
            .map(Parameter.Setting::parameter)
            .filter(Tuning::isShared)
            .toList();
    if (!own.isEmpty()) {
      comment(key, "It has its own " + Notes.list(own) + ", so a change at the top passes it by.");
    }
    return NodeSpec.of(node.nids, routesOf(node), node.forwards).tuned(parameters, nets);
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
                    list,
                    way.hops() == SitePlan.HOPS_UNSET ? null : way.hops(),
                    way.priority() == 0 ? null : way.priority())));
    return routes;
  }

  private List<CommandEntry> commandsOf(SiteNode node) {
    List<String> lines = new ArrayList<>();
    for (Net net : node.nets()) {
      if (tuning.given(node, net, NetSetting.TIMEOUT).orElse(-1) == 0
          && !Drivers.of(net).derivesTimeout(tuning.release())) {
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
    return lines.stream()
        .map(line -> new CommandEntry(null, null, List.of(node.name), line))
        .toList();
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
      notes.warn("no two nodes can reach each other, so the scenario has no workload");
      return;
    }
    comment("workload", "Made up: five minutes of PUTs of 1 MiB, each with an ACK.");
    flows.stream()
        .flatMap(
            flow -> flow.from().routes.stream().filter(route -> route.net().equals(flow.net())))
        .map(route -> site.ownerOf(route.gateway()).orElseThrow())
        .findFirst()
        .ifPresent(
            router ->
                comment(
                    "faults",
                    "To lose a router, add: --set 'faults=[{kind: power-off, node: %s, at: 62s, until: 242s}]'"
                        .formatted(router)));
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
