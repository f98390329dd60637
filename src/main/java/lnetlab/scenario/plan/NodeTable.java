package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Event;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.NodeSet;
import lnetlab.net.Side;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.yaml.Place;

/** A scenario's nodes, by number and by name. A group's name stands for all its members. */
public final class NodeTable {

  private final List<String> names = new ArrayList<>();
  private final List<List<Nid>> nids = new ArrayList<>();
  private final BitSet sites = new BitSet();
  private final List<NodeSpec> specs = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final Map<String, NodeSet> sets = new LinkedHashMap<>();
  private final Map<Nid, String> owners = new HashMap<>();

  private final Directory directory;

  public NodeTable(Map<String, NodeSpec> nodes, Place place) {
    nodes.forEach((name, spec) -> readGroup(name, spec, place.get(name)));
    directory = Directory.of(nids);
    if (names.isEmpty()) {
      place.problem("there are none; add one like server: {nid: 17@kfi}");
    }
  }

  private void readGroup(String name, NodeSpec spec, Place place) {
    place.exclusive("nid", spec.nid(), "nids", spec.nids());
    boolean site = place.has("nids", spec.nids());
    if (!site && !place.has("nid", spec.nid())) {
      place.lacks("nid", "17@kfi");
    }
    Place key = place.get(site ? "nids" : "nid");
    if (spec.nids().size() > InterfaceId.MOST_ON_A_NODE) {
      key.problem("a node has at most " + InterfaceId.MOST_ON_A_NODE + " NIDs");
    }
    List<Nid> first =
        (site ? spec.nids().stream() : Stream.ofNullable(spec.nid()))
            .limit(InterfaceId.MOST_ON_A_NODE)
            .toList();
    int count = requireNonNullElse(spec.count(), 1);
    if (size() + count > Event.MAX_NODES) {
      place.problem("this passes the limit of " + Event.MAX_NODES + " nodes");
      count = 0;
    }
    boolean group = place.has("count", spec.count());
    if (group) {
      define(name, NodeSet.range(size(), count), place);
    }
    boolean sound = !first.isEmpty();
    for (int i = 0; i < count; i++) {
      String member = group ? name + "-" + i : name;
      int offset = i;
      List<Nid> own =
          first.isEmpty()
              ? List.of(new Nid(Net.parse(Drivers.all().get(0).netType()), size()))
              : first.stream().map(nid -> new Nid(nid.net(), nid.address() + offset)).toList();
      sound = sound && own.stream().allMatch(nid -> claim(nid, member, key));
      define(member, NodeSet.range(size(), 1), place);
      sites.set(size(), site);
      names.add(member);
      nids.add(own);
      specs.add(spec);
      places.add(place);
    }
  }

  private boolean claim(Nid nid, String member, Place place) {
    String owner = owners.putIfAbsent(nid, member);
    if (owner != null) {
      place.problem("duplicate NID " + nid + "; " + Names.quote(owner) + " already has it");
    } else if (nid.address() > Nid.MAX_ADDRESS) {
      place.problem("the group runs past the last address");
    }
    return owner == null && nid.address() <= Nid.MAX_ADDRESS;
  }

  private void define(String name, NodeSet set, Place place) {
    if (sets.putIfAbsent(name, set) != null) {
      place.problem("the name " + Names.quote(name) + " is taken by another node or group");
    }
  }

  public int size() {
    return names.size();
  }

  public String name(int node) {
    return names.get(node);
  }

  /** Its node's name or, if that has several interfaces, its NID. */
  public String name(InterfaceId id) {
    if (!id.exists()) {
      return "nowhere";
    }
    return directory.byNode().get(id.node()).size() == 1
        ? name(id.node())
        : directory.nidOf(id).toString();
  }

  /** The driver of its primary NID. */
  public Driver driver(int node) {
    return Drivers.of(nid(node).net());
  }

  public Directory directory() {
    return directory;
  }

  /** Its primary NID. */
  public Nid nid(int node) {
    return nids.get(node).get(0);
  }

  public List<Nid> nids(int node) {
    return nids.get(node);
  }

  /** Whether it has {@code nids}, and so all of LNet. */
  public boolean isSite(int node) {
    return sites.get(node);
  }

  public boolean hasSites() {
    return !sites.isEmpty();
  }

  public boolean isOn(int node, Net net) {
    return nids(node).stream().anyMatch(nid -> nid.netBits() == net.bits());
  }

  public Set<Net> netsOf(NodeSet set) {
    return IntStream.of(set.members(size()))
        .boxed()
        .flatMap(node -> nids(node).stream())
        .map(Nid::net)
        .collect(Collectors.toSet());
  }

  /** The node's NIDs on the nets that the other node is on too. */
  public List<Nid> nidsFacing(int node, int other) {
    return nids(node).stream().filter(nid -> isOn(other, nid.net())).toList();
  }

  /** The first of those. */
  public Optional<Nid> nidFacing(int node, int other) {
    return nidsFacing(node, other).stream().findFirst();
  }

  /** Whether the text is meant as a NID. A node's name wins, even one that looks like a NID. */
  public boolean isNid(String text) {
    return text.contains("@") && !sets.containsKey(text);
  }

  /** The interface that has this NID. */
  public InterfaceId interfaceOf(Nid nid) {
    InterfaceId found = directory.find(nid);
    if (!found.exists()) {
      throw new IllegalArgumentException(
          Names.unknown(
              "NID",
              nid.toString(),
              nids.stream().flatMap(List::stream).map(Nid::toString).toList()));
    }
    return found;
  }

  /** The nodes and the interfaces with these names and NIDs. */
  public Side side(List<String> given, Place place) {
    List<NodeSet> whole = new ArrayList<>();
    List<InterfaceId> interfaces = new ArrayList<>();
    place.forEach(
        given,
        (name, item) -> {
          if (isNid(name)) {
            item.check(name, nid -> interfaceOf(Nid.parse(nid))).ifPresent(interfaces::add);
          } else {
            item.check(name, this::named).ifPresent(whole::add);
          }
        });
    return new Side(union(whole), List.copyOf(interfaces));
  }

  /**
   * Whether a message could get to this NID of a node. Between sites, that is up to their routes.
   */
  boolean canReach(int from, int to, Nid nid) {
    return (isSite(from) && isSite(to)) || isOn(from, nid.net());
  }

  /** The nodes that have an interface on this side. */
  public IntStream membersOf(Side side) {
    return IntStream.concat(
            IntStream.of(side.nodes().members(size())),
            side.interfaces().stream().mapToInt(InterfaceId::node))
        .distinct();
  }

  public Stream<InterfaceId> interfacesOf(int node) {
    return IntStream.range(0, nids(node).size()).mapToObj(index -> InterfaceId.of(node, index));
  }

  /** The node or the group with this name. */
  public NodeSet named(String name) {
    NodeSet set = sets.get(name);
    if (set == null) {
      throw new IllegalArgumentException(Names.unknown("node", name, sets.keySet()));
    }
    return set;
  }

  public NodeSpec spec(int node) {
    return specs.get(node);
  }

  /** The members of a group share one. */
  public Place place(int node) {
    return places.get(node);
  }

  public int endpoints(int node) {
    return requireNonNullElse(specs.get(node).endpoints(), 1);
  }

  /** The nodes with these names. With no names, it is every node. */
  public NodeSet set(List<String> given, Place place) {
    return given.isEmpty() ? NodeSet.ALL : union(place.checkEach(given, this::named));
  }

  private static NodeSet union(List<NodeSet> parts) {
    return parts.stream().reduce(NodeSet.range(0, 0), NodeSet::and);
  }

  /** As {@link #set}, but with no names it is no node. */
  public int[] members(List<String> given, Place place) {
    return given.isEmpty() ? new int[0] : set(given, place).members(size());
  }

  /** Reads the name of exactly one node. After a problem it gives node 0. */
  int one(List<String> given, Place place) {
    int[] members = members(given, place);
    if (members.length > 1) {
      place.problem("it names " + members.length + " nodes; name one, such as " + name(members[0]));
    }
    return members.length == 0 ? 0 : members[0];
  }
}
