package lnetlab.logs.diagnosis;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.io.Names;
import lnetlab.logs.incident.Cause;
import lnetlab.logs.incident.Incident;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/** What the user's scenario adds to the logs: the nodes' names, their routes and their switches. */
public final class KnownSite {
  private static final Pattern NID =
      Pattern.compile("(?<![\\w.])[\\d.]{1,15}@[a-z]\\w{1,10}(?![\\w'])");

  private final Scenario scenario;
  private final NodeTable table;
  private final Map<String, InterfaceId> interfaces = new HashMap<>();
  private final Map<String, Integer> byName = new HashMap<>();

  /** The site's node for each host or file that logged. */
  private final Map<String, Integer> loggers = new LinkedHashMap<>();

  public KnownSite(Scenario scenario) {
    this.scenario = scenario;
    table = scenario.nodes();
    for (int node = 0; node < table.size(); node++) {
      byName.put(table.name(node), node);
      table
          .interfacesOf(node)
          .forEach(id -> interfaces.put(table.directory().nidOf(id).toString(), id));
    }
  }

  Scenario scenario() {
    return scenario;
  }

  Optional<InterfaceId> interfaceOf(@Nullable String nid) {
    return Optional.ofNullable(interfaces.get(nid));
  }

  Set<String> routers() {
    return interfaces.entrySet().stream()
        .filter(each -> table.isRouter(each.getValue().node()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /**
   * Finds each log's node by a NID that it shows, or by a part of its host's or file's name. It
   * gives the log of each NID.
   */
  Map<String, String> owners(Map<String, Set<String>> logs) {
    Map<String, String> owners = new HashMap<>();
    logs.forEach(
        (log, nids) ->
            Stream.concat(
                    nids.stream().flatMap(nid -> interfaceOf(nid).stream()).map(InterfaceId::node),
                    Stream.concat(
                            Stream.of(log),
                            Stream.of("[/.]", "[/._-]")
                                .flatMap(parts -> Stream.of(log.split(parts))))
                        .flatMap(name -> Stream.ofNullable(byName.get(name))))
                .findFirst()
                .ifPresent(
                    node -> {
                      loggers.put(log, node);
                      table.nids(node).forEach(nid -> owners.put(nid.toString(), log));
                    }));
    return owners;
  }

  @Nullable String nameOf(@Nullable String nid) {
    return interfaceOf(nid).map(id -> table.name(id.node())).orElse(null);
  }

  /** With its node's name after each NID. */
  String naming(String text) {
    return NID.matcher(text)
        .replaceAll(
            nid ->
                Matcher.quoteReplacement(
                    nid.group()
                        + interfaceOf(nid.group())
                            .map(id -> " (" + Names.printable(table.name(id.node())) + ")")
                            .orElse("")));
  }

  /** What those who complained have in common, and what those have that fell silent. */
  List<String> shared(List<Incident> incidents) {
    List<Incident> silences =
        incidents.stream()
            .filter(
                each ->
                    each.cause().isSilence()
                        || each.cause() == Cause.EVICTION
                        || each.cause() == Cause.LOCAL_LINK_DOWN)
            .toList();
    Set<Integer> blamed = new TreeSet<>();
    Set<Integer> victims = new TreeSet<>();
    for (Incident incident : silences) {
      interfaceOf(incident.nid())
          .ifPresent(id -> (incident.cause() == Cause.EVICTION ? victims : blamed).add(id.node()));
      incident.nodes().stream()
          .filter(unused -> incident.cause() != Cause.EVICTION || incident.kind() == null)
          .flatMap(log -> Stream.ofNullable(loggers.get(log)))
          .forEach(victims::add);
    }
    BitSet servers = scenario.servers();
    return Stream.of(victims, blamed)
        .flatMap(
            nodes ->
                nodes.stream()
                    .filter(node -> !table.isRouter(node))
                    .collect(
                        Collectors.groupingBy(
                            node -> List.of(servers.get(node), table.nid(node).net()),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .values()
                    .stream())
        .filter(nodes -> nodes.size() > 1)
        .distinct()
        .flatMap(nodes -> Stream.concat(sharedRouters(nodes), sharedSwitches(nodes)))
        .toList();
  }

  private Stream<String> sharedRouters(List<Integer> nodes) {
    Set<Integer> common = gatewaysOf(nodes.get(0));
    nodes.forEach(node -> common.retainAll(gatewaysOf(node)));
    if (common.isEmpty()) {
      return Stream.empty();
    }
    boolean only = nodes.stream().allMatch(node -> gatewaysOf(node).equals(common));
    long others =
        IntStream.range(0, table.size()).filter(node -> gatewaysOf(node).equals(common)).count()
            - (only ? nodes.size() : 0);
    return Stream.of(
        "%s share the router%s %s%s."
            .formatted(
                table.names(nodes),
                common.size() == 1 ? "" : "s",
                table.names(common),
                !only
                    ? ""
                    : others == 0
                        ? ", and have no other"
                        : ", as "
                            + Names.count(others, "other node")
                            + " that logged no trouble here do"));
  }

  private Set<Integer> gatewaysOf(int node) {
    return Stream.ofNullable(scenario.plans().get(node).site())
        .flatMap(site -> site.routes().stream())
        .map(route -> table.directory().find(route.gateway()))
        .filter(InterfaceId::exists)
        .map(InterfaceId::node)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Stream<String> sharedSwitches(List<Integer> nodes) {
    return table.switches().entrySet().stream()
        .flatMap(
            each -> {
              Set<Integer> plugged =
                  each.getValue().stream().map(InterfaceId::node).collect(Collectors.toSet());
              return plugged.containsAll(nodes)
                  ? Stream.of(
                      "%s share the switch %s, which has %s."
                          .formatted(
                              table.names(nodes),
                              Names.printable(each.getKey()),
                              Names.count(plugged.size(), "node")))
                  : Stream.empty();
            });
  }
}
