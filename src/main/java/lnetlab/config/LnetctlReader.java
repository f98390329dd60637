package lnetlab.config;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.PeerFlag;
import lnetlab.lnet.SitePlan;
import lnetlab.scenario.yaml.YamlReader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the YAML that {@code lnetctl import} takes, and that its exports and shows print. */
final class LnetctlReader {
  /** lnetctl has the same limit. */
  private static final int MOST_NIDS_OF_A_PEER = 128;

  private static final int MOST_PEER_NIDS = 200_000;
  static final int MOST_POLICIES = 1_000;

  private static final int FULL_HEALTH = 1_000;

  static final Map<String, Parameter> GLOBALS =
      Map.of(
          "drop_asym_route", Parameter.LNET_DROP_ASYM_ROUTE,
          "retry_count", Parameter.LNET_RETRY_COUNT,
          "transaction_timeout", Parameter.LNET_TRANSACTION_TIMEOUT,
          "health_sensitivity", Parameter.LNET_HEALTH_SENSITIVITY,
          "response_tracking", Parameter.LNET_RESPONSE_TRACKING,
          "recovery_limit", Parameter.LNET_RECOVERY_LIMIT,
          "router_sensitivity", Parameter.ROUTER_SENSITIVITY_PERCENTAGE,
          "max_recovery_ping_interval", Parameter.LNET_MAX_RECOVERY_PING_INTERVAL);

  static final Map<String, Parameter> POOLS =
      Map.of(
          "tiny", Parameter.TINY_ROUTER_BUFFERS,
          "small", Parameter.SMALL_ROUTER_BUFFERS,
          "large", Parameter.LARGE_ROUTER_BUFFERS);

  /** The keys that tell how a running node is doing. */
  private static final Pattern STATE =
      Pattern.compile(
          "status|state|type|statistics|.*[_ ]stats|udsp info|dev cpt|refcount|(max|min|available)_.*_credits"
              + "|tx_q_num_of_buf|cpt\\[\\d+]|lnd_timeout|seq_no");

  private final NodeConfig node;
  private final Notes notes;
  private int peerNids;

  /** The first line of the file that shows a sick peer, at which all are named. */
  private @Nullable Line sickPeers;

  LnetctlReader(NodeConfig node, Notes notes) {
    this.node = node;
    this.notes = notes;
  }

  void read(ConfigFile file) {
    sickPeers = null;
    List<Entry> sections = new ArrayList<>();
    for (Node document : YamlReader.documents(file.name(), file.yaml())) {
      Entry top =
          new Entry(
              new Line(file.name(), document.getStartMark().getLine() + 1), "the file", document);
      if (!top.isBlank() && !(document instanceof MappingNode)) {
        throw top.line()
            .refusal(
                "this is neither lnetctl's YAML, which starts with a key such as net:, nor a line of"
                    + " modprobe, such as options lnet networks=tcp");
      }
      for (Entry section : top.entries()) {
        if (section.line().read(() -> readSection(section))) {
          node.speaksOfLnet = true;
          sections.add(section);
        } else {
          ignore(section);
        }
      }
    }
    new ExportSigns(sections, node).note();
  }

  private boolean readSection(Entry section) {
    switch (section.key()) {
      case "net" -> section.items().forEach(this::readNet);
      case "ip2nets" -> section.items().forEach(this::readRule);
      case "route" ->
          section.items().forEach(route -> readRoute(route, route.require("net").as(Values::net)));
      case "peer" -> section.items().forEach(this::readPeer);
      case "routing" -> readRouting(section);
      case "buffers" -> section.entries().forEach(pool -> set(POOLS, pool));
      case "global" -> section.entries().forEach(this::readGlobal);
      case "udsp" -> readPolicies(section);
      default -> {
        return readRoutesConf(section);
      }
    }
    return true;
  }

  /** A line of {@code lnet_routes.conf}, such as {@code tcp1: {gateway: 10.1.1.2@tcp, hop: 2}}. */
  private boolean readRoutesConf(Entry section) {
    boolean isRoute = section.value() instanceof MappingNode && section.find("gateway").isPresent();
    if (isRoute) {
      readRoute(section, section.line().read(() -> Values.net(section.key())));
    }
    return isRoute;
  }

  private void readNet(Entry item) {
    // Before 2.10, a net had one interface, and 'net' named it.
    Net net = item.find("net").orElseGet(() -> item.require("net type")).as(Values::net);
    if (Values.isLoopback(net)) {
      return;
    }
    List<Entry> interfaces = item.find("local ni(s)").map(Entry::items).orElse(List.of());
    if (interfaces.isEmpty() || item.find("interfaces").isPresent()) {
      readNi(item, net);
    }
    readSettings(item, net, "net", "net type", "local ni(s)", "nid", "interfaces");
    for (Entry ni : interfaces) {
      readNi(ni, net);
      readSettings(ni, net, "nid", "interfaces");
    }
  }

  private void readNi(Entry ni, Net net) {
    Nid nid = ni.find("nid").flatMap(given -> nidOn(net, given)).orElse(null);
    String name = nid == null ? "the interface on " + net : nid.toString();
    for (String device : devices(ni)) {
      node.interfaces.add(node.ni(ni.line(), net, device, nid));
      nid = null;
    }
    ni.find("status")
        .filter(status -> status.text().equals("down"))
        .ifPresent(
            status -> notes.warn(status.line(), name + " was down, and is up in the scenario"));
    lostHealth(ni)
        .ifPresent(
            health ->
                notes.warn(
                    health.line(),
                    "%s had a health of %s of 1000, so LNet avoids it; check its link and its counters. It is healthy in the scenario"
                        .formatted(name, health.text())));
  }

  /** lnetctl goes by the interface's name, so whatever stands here is no error. */
  private Optional<Nid> nidOn(Net net, Entry given) {
    String text = given.isScalar() ? given.text() : "";
    Optional<Nid> nid;
    try {
      nid = Values.nid(text).filter(each -> each.net().equals(net));
    } catch (IllegalArgumentException placeholder) {
      nid = Optional.empty();
    }
    if (nid.isEmpty()) {
      notes.ignore(
          given.line(),
          "the address " + text,
          Values.isIpv6(text)
              ? Values.IPV6
              : "it is no NID on " + net + ", and lnetctl goes by the interface");
    }
    return nid;
  }

  private static Optional<Entry> lostHealth(Entry ni) {
    return ni.find("health stats")
        .flatMap(stats -> stats.find("health value"))
        .filter(health -> health.number() < FULL_HEALTH);
  }

  /** With none, it is the one that has no name. */
  private List<String> devices(Entry item) {
    List<String> devices =
        item.find("interfaces").stream()
            .flatMap(list -> list.values().stream())
            .flatMap(each -> each.as(new LnetStrings(each.line(), node, notes)::devices).stream())
            .toList();
    return devices.isEmpty() ? List.of("") : devices;
  }

  private void readSettings(Entry item, Net net, String... known) {
    for (Entry entry : rest(item, known)) {
      if (entry.key().equals("tunables") || entry.key().equals("lnd tunables")) {
        entry.entries().forEach(tunable -> readTunable(tunable, net));
      } else {
        ignore(entry);
      }
    }
  }

  private void readTunable(Entry entry, Net net) {
    Optional<NetSetting> setting =
        Stream.of(NetSetting.values())
            .filter(
                each ->
                    each != NetSetting.RETRY_COUNT
                        && each.toString()
                            .equals(entry.key().replace("peercredits_", "peer_credits_")))
            .findFirst();
    if (setting.filter(NetSetting::isModelled).isEmpty() || entry.isBlank()) {
      ignore(entry);
    }
    if (setting.isPresent()
        && !entry.isBlank()
        && !entry
            .line()
            .read(
                () ->
                    node.setForNet(
                        net, setting.get(), new NodeConfig.Given(entry.number(), entry.line())))) {
      notes.ignore(
          entry.line(),
          entry.key() + " " + entry.text(),
          "a net has the value of its first interface");
    }
  }

  private void readRule(Entry item) {
    Net net = item.require("net-spec").as(Values::net);
    List<Entry> ranges = item.find("ip-range").map(Entry::values).orElse(List.of());
    List<IpRange> modelled = new ArrayList<>();
    for (Entry range : ranges) {
      if (Values.isIpv6(range.text())) {
        notes.ignore(range.line(), "the range " + range.text(), Values.IPV6);
      } else {
        modelled.add(range.as(IpRange::parse));
      }
    }
    if (ranges.isEmpty() || !modelled.isEmpty()) {
      node.rules.add(
          new NodeConfig.NetRule(
              item.line(),
              devices(item).stream()
                  .map(device -> node.ni(item.line(), net, device, null))
                  .toList(),
              modelled,
              false));
    }
    readSettings(item, net, "net-spec", "interfaces", "ip-range");
  }

  private void readRoute(Entry item, Net net) {
    Optional<Entry> hop = item.find("hop");
    int hops =
        hop.isEmpty() || hop.get().number() == SitePlan.HOPS_UNSET
            ? SitePlan.HOPS_UNSET
            : hop.get().number(1, LnetStrings.MOST_HOPS);
    int priority =
        item.find("priority").map(entry -> entry.number(-1, Integer.MAX_VALUE)).orElse(0);
    Entry gateways = item.require("gateway");
    for (Nid gateway : nids(gateways, NodeConfig.MOST_ROUTES, node::countRoutes)) {
      node.routes.add(
          new NodeConfig.Route(
              item.line(), new SitePlan.Route(net, gateway, hops, Math.max(0, priority)), false));
    }
    if (item.find("state").filter(state -> state.text().equals("down")).isPresent()) {
      notes.warn(
          item.line(),
          "the route to " + net + " through " + gateways.text() + " was down when it was exported");
    }
    rest(item, "net", "gateway", "hop", "priority").forEach(this::ignore);
  }

  private void readPeer(Entry item) {
    Entry primary = item.require("primary nid");
    if (primary.text().equals("0@lo")) {
      return;
    }
    Set<Nid> nids = new LinkedHashSet<>(nids(primary, 1, this::countPeerNids));
    boolean running = false;
    for (Entry ni : item.find("peer ni").map(Entry::items).orElse(List.of())) {
      if (!ni.isScalar()) {
        checkHealth(ni);
      }
      // The manual numbers a peer's NIDs as it does interfaces.
      for (Entry entry : ni.isScalar() ? List.of(ni) : ni.entries()) {
        running |= entry.key().equals("state");
        if (entry.key().matches("nid|peer ni|\\d+")) {
          nids.addAll(nids(entry, MOST_NIDS_OF_A_PEER, this::countPeerNids));
        } else {
          ignore(entry);
        }
      }
    }
    boolean configured =
        item.find("peer state")
            .map(state -> (state.number() & PeerFlag.CONFIGURED.mask()) != 0)
            .orElse(!running);
    boolean multiRail = item.find("multi-rail").map(flag -> flag.number() != 0).orElse(true);
    if (!nids.isEmpty()) {
      node.peers.add(new NodeConfig.Peer(item.line(), List.copyOf(nids), multiRail, configured));
    }
    rest(item, "primary nid", "peer ni", "peer state", "multi-rail").forEach(this::ignore);
  }

  private void checkHealth(Entry ni) {
    Optional<Entry> sign =
        lostHealth(ni).or(() -> ni.find("state").filter(state -> state.text().equals("down")));
    if (sign.isPresent()) {
      sickPeers = requireNonNullElse(sickPeers, sign.get().line());
      notes.warn(
          sickPeers,
          ni.find("nid").map(Entry::text).orElse("a NID"),
          nids ->
              "among the node's peers, "
                  + nids
                  + " had lost health or was down; check the way there");
    }
  }

  private void countPeerNids(int more) {
    peerNids += more;
    if (peerNids > MOST_PEER_NIDS) {
      throw new IllegalArgumentException(
          "this passes the limit of " + Names.count(MOST_PEER_NIDS, "NID") + " of peers");
    }
  }

  /** A list of NIDs and ranges. The counter sees each range's size, and may refuse it. */
  private List<Nid> nids(Entry entry, int most, IntConsumer counter) {
    return entry.as(
        list -> {
          List<Nid> nids = new ArrayList<>();
          for (String word : Values.split(list, ", ")) {
            List<String> texts = Brackets.expand(word, most, uneven -> {});
            counter.accept(texts.size());
            for (String text : texts) {
              Values.nid(text)
                  .ifPresentOrElse(
                      nids::add, () -> notes.ignore(entry.line(), text, Values.whyNoNid(text)));
            }
          }
          return nids;
        });
  }

  private void readRouting(Entry section) {
    section.find("enable").ifPresent(enable -> node.forwarding = enable.number() != 0);
    rest(section, "enable").forEach(this::ignore);
  }

  private void readGlobal(Entry entry) {
    if (entry.key().equals("discovery") && !entry.isBlank()) {
      node.set(
          entry.line(),
          Parameter.LNET_PEER_DISCOVERY_DISABLED,
          entry.key(),
          entry.number() == 0 ? 1 : 0);
    } else {
      set(GLOBALS, entry);
    }
  }

  private void set(Map<String, Parameter> known, Entry entry) {
    Parameter parameter = known.get(entry.key());
    if (parameter == null || entry.isBlank()) {
      ignore(entry);
    } else {
      entry.line().check(() -> node.set(entry.line(), parameter, entry.key(), entry.number()));
    }
  }

  private void readPolicies(Entry section) {
    List<Entry> items = new ArrayList<>(section.items());
    if (node.policies.size() + items.size() > MOST_POLICIES) {
      throw section
          .line()
          .refusal("this passes the limit of " + Names.count(MOST_POLICIES, "UDSP rule"));
    }
    items.sort(
        Comparator.comparing(
            item ->
                item.find("idx")
                    .map(Entry::number)
                    .filter(index -> index >= 0)
                    .orElse(Integer.MAX_VALUE)));
    for (Entry item : items) {
      List<String> words = new ArrayList<>(List.of("lnetctl", "udsp", "add"));
      for (String side : List.of("src", "dst", "rte")) {
        item.find(side)
            .filter(pattern -> !pattern.text().equals("NA"))
            .ifPresent(pattern -> words.addAll(List.of("--" + side, pattern.text())));
      }
      // A rule with two sides is a preference, whatever its action says.
      boolean oneSided = words.size() <= 5;
      item.find("priority")
          .or(
              () ->
                  item.find("action")
                      .filter(action -> !action.isScalar())
                      .flatMap(action -> action.find("priority")))
          .filter(unused -> oneSided)
          .ifPresent(priority -> words.addAll(List.of("--priority", priority.text())));
      String line = CommandLine.of(words);
      try {
        CommandLine.parse(line);
        node.policies.add(line);
      } catch (IllegalArgumentException refused) {
        notes.warn(item.line(), "this UDSP rule is left out: " + refused.getMessage());
      }
      rest(item, "idx", "src", "dst", "rte", "priority", "action").forEach(this::ignore);
    }
  }

  private static List<Entry> rest(Entry item, String... known) {
    return item.entries().stream().filter(entry -> !List.of(known).contains(entry.key())).toList();
  }

  private void ignore(Entry entry) {
    if (STATE.matcher(entry.key()).matches()) {
      notes.ignore(
          entry.line(),
          entry.key().replaceAll("\\[\\d+]", " pools"),
          "the state of a running node");
    } else if (!entry.isBlank()) {
      RealNames.ofKey(entry.key())
          .ifPresentOrElse(
              flaw -> notes.warn(entry.line(), flaw),
              () ->
                  notes.ignore(
                      entry.line(),
                      entry.key().equals("cpt") ? "CPT" : entry.key(),
                      Notes.NOT_MODELLED));
    }
  }
}
