package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

/** A scenario's nodes, by number and by name. A group's name stands for all its members. */
public final class NodeTable {
  private final List<String> names = new ArrayList<>();
  private final List<Nid> nids = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, NodeSet> sets = new LinkedHashMap<>();
  private final Map<Nid, String> owners = new HashMap<>();

  private final Directory directory;

  NodeTable(Field nodes) {
    nodes.entries().forEach(this::readGroup);
    directory = Directory.of(nids.stream().map(List::of).toList());
    if (names.isEmpty() && nodes.isPresent()) {
      nodes.problem("there are none; add one like server: {nid: 17@kfi}");
    }
  }

  private void readGroup(String name, Field field) {
    field.allowing("nid", "count", "driver", "endpoints", "cpus", "memory", "buffers");
    field.holding(name).name(name);
    Optional<Nid> first = field.required("nid", "17@kfi").parse(NodeTable::parseNid);
    int count = field.get("count").whole(1, Event.MAX_NODES, 1);
    if (size() + count > Event.MAX_NODES) {
      field.problem("this passes the limit of " + Event.MAX_NODES + " nodes");
      count = 0;
    }
    boolean group = field.get("count").isPresent();
    if (group) {
      define(name, NodeSet.range(size(), count), field);
    }
    for (int i = 0; i < count; i++) {
      String member = group ? name + "-" + i : name;
      Nid nid =
          new Nid(
              first.map(Nid::net).orElse(Net.parse(Drivers.all().get(0).netType())),
              first.map(Nid::address).orElse((long) size()) + i);
      String owner = first.isPresent() ? owners.putIfAbsent(nid, member) : null;
      if (owner != null || nid.address() > Nid.MAX_ADDRESS) {
        field
            .get("nid")
            .problem(
                owner == null
                    ? "the group runs past the last address"
                    : "duplicate NID " + nid + "; " + Names.quote(owner) + " already has it");
        first = Optional.empty();
      }
      define(member, NodeSet.range(size(), 1), field);
      names.add(member);
      nids.add(nid);
      fields.add(field);
    }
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

  public Nid nid(int node) {
    return nids.get(node);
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
