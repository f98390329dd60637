package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Event;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.NodeSet;
import lnetlab.net.Side;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.yaml.Place;
import org.apache.commons.lang3.StringUtils;

/**
 * A scenario's nodes, by number and by name. A group's name, or a node list, stands for all its
 * members.
 */
public final class NodeTable {

  private final List<String> names = new ArrayList<>();
  private final List<List<Nid>> nids = new ArrayList<>();
  private final BitSet sites = new BitSet();
  private final List<NodeSpec> specs = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final Map<String, NodeSet> sets = new LinkedHashMap<>();
  private final Map<Nid, String> owners = new HashMap<>();

  private final Map<String, List<Integer>> byStem = new HashMap<>();
  private final Map<String, List<InterfaceId>> switches = new LinkedHashMap<>();
  private final Directory directory;

  public NodeTable(Map<String, NodeSpec> nodes, Place place) {
    nodes.forEach((name, spec) -> readGroup(name, spec, place.get(name)));
    directory = Directory.of(nids);
    if (names.isEmpty()) {
      place.problem("there are none; add one like server: {nid: 17@kfi}");
    }
  }

  public void readSwitches(Map<String, List<NidList>> given, Place place) {
    given.forEach((name, lists) -> switches.put(name, interfaces(lists, place.get(name))));
  }

  /** The members that a name lists. It is empty for a name that only holds such signs. */
  private static List<String> listedBy(String name, NodeSpec spec, Place place) {
    boolean list =
        spec.count() == null
            && (name.matches(".*\\[\\d+[-,][\\d,/-]+].*")
                || (name.contains(",")
                    && spec.nids().stream().anyMatch(each -> each.nids().size() > 1)));
    return list
        ? place
            .check(name, text -> Brackets.select(text, Event.MAX_NODES, List::of))
            .orElse(List.of(name))
        : List.of();
  }

  /** A member's NIDs. A list has one for each member, and a single NID is the first of a run. */
  private static List<Nid> nidsOf(int member, int count, List<NidList> lists) {
    return (count == 1
            ? NidList.allOf(lists).stream()
            : lists.stream()
                .map(NidList::nids)
                .map(
                    all ->
                        all.size() == count
                            ? all.get(member)
                            : new Nid(all.get(0).net(), all.get(0).address() + member)))
        .limit(InterfaceId.MOST_ON_A_NODE)
        .toList();
  }

  private void readGroup(String name, NodeSpec spec, Place place) {
    place.exclusive("nid", spec.nid(), "nids", spec.nids());
    boolean site = place.has("nids", spec.nids());
    if (!site && !place.has("nid", spec.nid())) {
      place.lacks("nid", "17@kfi");
    }
    Place key = place.get(site ? "nids" : "nid");
    List<String> listed = listedBy(name, spec, place);
    int count = listed.isEmpty() ? requireNonNullElse(spec.count(), 1) : listed.size();
    List<NidList> lists =
        site ? spec.nids() : Stream.ofNullable(spec.nid()).map(NidList::of).toList();
    if ((count == 1 ? NidList.allOf(lists) : lists).size() > InterfaceId.MOST_ON_A_NODE) {
      key.problem("a node has at most " + InterfaceId.MOST_ON_A_NODE + " NIDs");
    }
    for (NidList list : lists) {
      if (count > 1 && list.nids().size() > 1 && list.nids().size() != count) {
        key.reject(
            "%s has %s for %s; give one for each, or only the first"
                .formatted(
                    Names.quote(list.toString()),
                    Names.count(list.nids().size(), "NID"),
                    Names.count(count, "node")));
      }
    }
    if (size() + count > Event.MAX_NODES) {
      place.problem("this passes the limit of " + Event.MAX_NODES + " nodes");
      count = 0;
    }
    boolean group = place.has("count", spec.count());
    if (group || (!listed.isEmpty() && !listed.contains(name))) {
      define(name, NodeSet.range(size(), count), place);
    }
    boolean sound = !lists.isEmpty();
    for (int i = 0; i < count; i++) {
      String member = !listed.isEmpty() ? listed.get(i) : group ? name + "-" + i : name;
      List<Nid> own =
          lists.isEmpty()
              ? List.of(new Nid(Net.parse(Drivers.all().get(0).netType()), size()))
              : nidsOf(i, count, lists);
      sound = sound && own.stream().allMatch(nid -> claim(nid, member, key));
      define(member, NodeSet.range(size(), 1), place);
      byStem.computeIfAbsent(stemOf(member), unused -> new ArrayList<>()).add(size());
      sites.set(size(), site);
      names.add(member);
      nids.add(own);
      specs.add(spec);
      places.add(place);
    }
  }

  /** A name without its number, such as {@code cn} of {@code cn001}. */
  public static String stemOf(String name) {
    return StringUtils.stripEnd(StringUtils.stripEnd(name, "0123456789"), "-_");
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

  /** Whether it forwards from its boot on. */
  public boolean isRouter(int node) {
    return Boolean.TRUE.equals(specs.get(node).forwarding());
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

  public List<InterfaceId> interfaces(List<NidList> lists, Place place) {
    return place
        .checkEach(lists, list -> list.nids().stream().map(this::interfaceOf).toList())
        .stream()
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** The interfaces of each switch. */
  public Map<String, List<InterfaceId>> switches() {
    return Collections.unmodifiableMap(switches);
  }

  public List<String> switchesOf(Predicate<InterfaceId> which) {
    return switches.entrySet().stream()
        .filter(each -> each.getValue().stream().anyMatch(which))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Such as {@code cn[001-400],login1}. */
  public String names(Collection<Integer> nodes) {
    return Brackets.fold(nodes.stream().map(this::name).toList());
  }

  /** The nodes and the interfaces with these names and NIDs. */
  public Side side(List<String> given, Place place) {
    List<NodeSet> whole = new ArrayList<>();
    List<InterfaceId> interfaces = new ArrayList<>();
    place.forEach(
        given,
        (name, item) -> {
          if (isNid(name)) {
            item.check(
                    name,
                    list -> NidList.parse(list).nids().stream().map(this::interfaceOf).toList())
                .ifPresent(interfaces::addAll);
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

  /** The node or the group with this name, or the nodes of this list. */
  public NodeSet named(String name) {
    NodeSet set = sets.get(name);
    if (set != null) {
      return set;
    }
    List<Integer> members = Brackets.select(name, Event.MAX_NODES, this::called);
    if (members.isEmpty()) {
      throw new IllegalArgumentException(Names.quote(name) + " leaves no node");
    }
    return NodeSet.of(members);
  }

  private List<Integer> called(String word) {
    NodeSet set = sets.get(word);
    List<Integer> found =
        set != null ? IntStream.of(set.members(size())).boxed().toList() : byStem.get(word);
    if (found == null) {
      throw new IllegalArgumentException(Names.unknown("node", word, sets.keySet()));
    }
    return found;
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
