package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lnetlab.input.Field;
import lnetlab.input.Names;
import lnetlab.link.NodeSet;
import lnetlab.packet.Nid;
import lnetlab.time.Event;

/** A scenario's nodes, by number and by name. A group's name stands for all its members. */
public final class NodeTable {
  private final List<String> names = new ArrayList<>();
  private final List<Nid> nids = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, NodeSet> sets = new LinkedHashMap<>();
  private final Map<Nid, String> owners = new HashMap<>();

  NodeTable(Field nodes) {
    nodes.entries().forEach(this::readGroup);
    if (names.isEmpty() && nodes.isPresent()) {
      nodes.problem("there are none; add one like server: {nid: 17@kfi}");
    }
  }

  private void readGroup(String name, Field field) {
    field.allowing("nid", "count", "driver", "endpoints", "cpus", "memory", "buffers");
    field.holding(name).name(name);
    Optional<Nid> first = field.required("nid", "17@kfi").parse(Nid::parse);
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
      Nid nid = new Nid(first.map(Nid::address).orElse(0L) + i, first.map(Nid::network).orElse(0));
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
