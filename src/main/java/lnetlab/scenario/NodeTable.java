package lnetlab.scenario;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Event;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.NodeSet;
import lnetlab.net.Side;

/** A scenario's nodes, by number and by name. A group's name stands for all its members. */
public final class NodeTable {
  private static final int MAX_NIDS = 64;

  private final List<String> names = new ArrayList<>();
  private final List<List<Nid>> nids = new ArrayList<>();
  private final BitSet sites = new BitSet();
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, NodeSet> sets = new LinkedHashMap<>();
  private final Map<Nid, String> owners = new HashMap<>();

  private final Directory directory;

  NodeTable(Field nodes) {
    nodes.entries().forEach(this::readGroup);
    directory = Directory.of(nids);
    if (names.isEmpty() && nodes.isPresent()) {
      nodes.problem("there are none; add one like server: {nid: 17@kfi}");
    }
  }

  private void readGroup(String name, Field field) {
    field.allowing(
        "nid",
        "nids",
        "count",
        "driver",
        "endpoints",
        "cpus",
        "memory",
        "buffers",
        "lnet",
        "routes",
        "forwarding");
    field.holding(name).name(name);
    field.exclusive("nid", "nids");
    boolean site = field.get("nids").isPresent();
    Field key = site ? field.get("nids") : field.required("nid", "17@kfi");
    List<Field> given = site ? key.items() : List.of(key);
    if (given.isEmpty() || given.size() > MAX_NIDS) {
      key.problem("a node has 1 to " + MAX_NIDS + " NIDs");
    }
    List<Nid> first =
        given.stream()
            .limit(MAX_NIDS)
            .flatMap(item -> item.parse(NodeTable::parseNid).stream())
            .toList();
    int count = field.get("count").whole(1, Event.MAX_NODES, 1);
    if (size() + count > Event.MAX_NODES) {
      field.problem("this passes the limit of " + Event.MAX_NODES + " nodes");
      count = 0;
    }
    boolean group = field.get("count").isPresent();
    if (group) {
      define(name, NodeSet.range(size(), count), field);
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
      define(member, NodeSet.range(size(), 1), field);
      sites.set(size(), site);
      names.add(member);
      nids.add(own);
      fields.add(field);
    }
  }

  private boolean claim(Nid nid, String member, Field field) {
    String owner = owners.putIfAbsent(nid, member);
    if (owner != null) {
      field.problem("duplicate NID " + nid + "; " + Names.quote(owner) + " already has it");
    } else if (nid.address() > Nid.MAX_ADDRESS) {
      field.problem("the group runs past the last address");
    }
    return owner == null && nid.address() <= Nid.MAX_ADDRESS;
  }

  /** A NID on a net that has a driver. */
  private static Nid parseNid(String text) {
    Nid nid = Nid.parse(text);
    Drivers.of(nid.net());
    return nid;
  }

  private void define(String name, NodeSet set, Field field) {
    if (sets.putIfAbsent(name, set) != null) {
      field.problem("the name " + Names.quote(name) + " is taken by another node or group");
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

  /** The node's first NID on a net that the other node is on too. */
  public Optional<Nid> nidFacing(int node, int other) {
    return nids(node).stream().filter(nid -> isOn(other, nid.net())).findFirst();
  }

  /** Whether the text is meant as a NID. A node's name wins, even one that looks like a NID. */
  public boolean isNid(String text) {
    return text.contains("@") && !sets.containsKey(text);
  }

  /** The interface that has this NID. */
  public InterfaceId interfaceOf(String nid) {
    InterfaceId found = directory.find(Nid.parse(nid));
    if (!found.exists()) {
      throw new IllegalArgumentException(
          Names.unknown(
              "NID", nid, nids.stream().flatMap(List::stream).map(Nid::toString).toList()));
    }
    return found;
  }

  /** Reads nodes and NIDs. */
  Side readSide(Field field) {
    if (field.isPresent() && field.items().isEmpty()) {
      field.problem("it names no node");
    }
    Map<Boolean, List<Field>> items =
        field.items().stream().collect(Collectors.partitioningBy(item -> isNid(item.text(""))));
    return new Side(
        items.getOrDefault(false, List.of()).stream()
            .flatMap(item -> item.parse(this::named).stream())
            .reduce(NodeSet.range(0, 0), NodeSet::and),
        items.getOrDefault(true, List.of()).stream()
            .flatMap(item -> item.parse(this::interfaceOf).stream())
            .toList());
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

  Field field(int node) {
    return fields.get(node);
  }

  /** Reads a name or a list of names. With no field, it is every node. */
  NodeSet read(Field field) {
    if (field.isPresent() && field.items().isEmpty()) {
      field.problem("it names no node");
    }
    return !field.isPresent()
        ? NodeSet.ALL
        : field.items().stream()
            .flatMap(item -> item.parse(this::named).stream())
            .reduce(NodeSet.range(0, 0), NodeSet::and);
  }

  /** As {@link #read}, but with no field it is no node. */
  int[] readMembers(Field field) {
    return field.isPresent() ? read(field).members(size()) : new int[0];
  }

  /** Reads the name of exactly one node. After a problem it gives node 0. */
  int readOne(Field field) {
    int[] members = readMembers(field);
    if (members.length > 1) {
      field.problem("it names " + members.length + " nodes; name one, such as " + name(members[0]));
    }
    return members.length == 0 ? 0 : members[0];
  }
}
