package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;

/**
 * The picture of a site: its nets as upright lines, and its nodes as boxes that are joined to them.
 */
public final class SiteMap {
  public static final int LINE = 16;
  public static final int TOP = 30;

  static final int MOST_BOXES = 64;

  private static final int REACH = 44;

  /** A line of a box. */
  public record Note(String text, Tone tone) {}

  /**
   * Nodes on the same nets that share a box.
   *
   * @param notes the name, a line for each interface, and then anything else
   * @param links how each interface's link is drawn
   */
  public record Group(List<Integer> nodes, Tone tone, List<Note> notes, List<Tone> links) {}

  public record Box(int x, int y, int width, Tone tone, List<Note> notes) {
    public int height() {
      return heightOf(notes);
    }
  }

  /** An interface, from its box to its net. */
  public record Wire(int from, int to, int y, Tone tone) {
    public boolean failed() {
      return tone == Tone.WRONG;
    }
  }

  private final NodeTable table;
  private final List<Net> nets;
  private final int[] netXs;
  private final List<Box> boxes = new ArrayList<>();
  private final List<Wire> wires = new ArrayList<>();

  /** The next free height, and the width of the boxes, before each net and after the last. */
  private final int[] bottoms;

  private final int[] widths;
  private int leftOut;

  public SiteMap(NodeTable table, List<Group> groups) {
    this.table = table;
    nets = netsInOrder(table, groups.stream().map(group -> group.nodes().get(0)).toList());
    widths = new int[nets.size() + 1];
    for (Group group : groups) {
      int gap = gapOf(group);
      group.notes().forEach(note -> widths[gap] = Math.max(widths[gap], Text.width(note.text())));
    }
    netXs = new int[nets.size()];
    for (int i = 0; i < netXs.length; i++) {
      netXs[i] = boxX(i) + Math.max(widths[i], Text.width(nets.get(i).toString())) + REACH;
    }
    bottoms = new int[widths.length];
    Arrays.fill(bottoms, TOP + LINE / 2);
    groups.stream().limit(MOST_BOXES).forEach(this::place);
    groups.stream().skip(MOST_BOXES).forEach(group -> leftOut += group.nodes().size());
  }

  /** The nodes that have the same nets, role and kind of name. */
  public static Collection<List<Integer>> alike(Scenario scenario) {
    NodeTable table = scenario.nodes();
    BitSet servers = scenario.servers();
    boolean fewStems =
        IntStream.range(0, table.size())
                .mapToObj(node -> NodeTable.stemOf(table.name(node)))
                .distinct()
                .count()
            <= MOST_BOXES / 4;
    return IntStream.range(0, table.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                node ->
                    List.of(
                        table.nids(node).stream().map(Nid::net).toList(),
                        table.isRouter(node),
                        servers.get(node),
                        fewStems ? NodeTable.stemOf(table.name(node)) : ""),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  /** The first lines of a box: the nodes' names, and their NIDs with their switches. */
  public static List<Note> heading(NodeTable table, List<Integer> nodes) {
    int first = nodes.get(0);
    List<Note> notes = new ArrayList<>();
    notes.add(
        new Note(
            folded(nodes.stream().map(table::name).toList())
                + (!table.isRouter(first) ? "" : nodes.size() == 1 ? " (router)" : " (routers)"),
            Tone.PLAIN));
    for (int ni = 0; ni < table.nids(first).size(); ni++) {
      int index = ni;
      Set<Integer> members = Set.copyOf(nodes);
      List<String> switches =
          table.switchesOf(id -> id.index() == index && members.contains(id.node()));
      notes.add(
          new Note(
              folded(
                      nodes.stream()
                          .map(table::nids)
                          .filter(nids -> index < nids.size())
                          .map(nids -> nids.get(index))
                          .toList())
                  + (switches.isEmpty() ? "" : " on " + folded(switches)),
              Tone.FAILED));
    }
    return notes;
  }

  private static String folded(List<?> names) {
    String all = Brackets.fold(names);
    return Text.clipped(
        all.length() <= 40 || names.size() == 1
            ? all
            : names.get(0) + " and " + Names.count(names.size() - 1L, "other"));
  }

  static List<Net> netsOf(NodeTable table, int node) {
    return table.nids(node).stream().map(Nid::net).distinct().toList();
  }

  /**
   * Nets that a router joins are neighbours, beginning with those of the first node that is none.
   */
  static List<Net> netsInOrder(NodeTable table, Collection<Integer> nodes) {
    Set<Net> nets = new LinkedHashSet<>();
    List<Integer> left = new ArrayList<>(nodes);
    left.sort(Comparator.comparingInt(node -> netsOf(table, node).size()));
    while (!left.isEmpty()) {
      Integer next =
          left.stream()
              .filter(node -> netsOf(table, node).stream().anyMatch(nets::contains))
              .findFirst()
              .orElse(left.get(0));
      left.remove(next);
      nets.addAll(netsOf(table, next));
    }
    return List.copyOf(nets);
  }

  private int gapOf(Group group) {
    int[] own =
        netsOf(table, group.nodes().get(0)).stream().mapToInt(nets::indexOf).sorted().toArray();
    return own.length == 1 && own[0] == 0 ? 0 : own[0] + 1;
  }

  private int boxX(int gap) {
    return gap == 0 ? LINE : netXs[gap - 1] + REACH;
  }

  private static int heightOf(List<Note> notes) {
    return LINE * notes.size() + LINE / 2;
  }

  /**
   * A box keeps its rows free as far as its last net, so that no wire passes behind another box.
   */
  private void place(Group group) {
    int node = group.nodes().get(0);
    int gap = gapOf(group);
    int last = netsOf(table, node).stream().mapToInt(nets::indexOf).reduce(gap, Math::max);
    int y = Arrays.stream(bottoms, gap, last + 1).max().orElseThrow();
    Arrays.fill(bottoms, gap, last + 1, y + heightOf(group.notes()) + LINE / 2);
    boxes.add(new Box(boxX(gap), y, widths[gap] + LINE, group.tone(), group.notes()));
    for (int ni = 0; ni < table.nids(node).size(); ni++) {
      int net = nets.indexOf(table.nids(node).get(ni).net());
      wires.add(
          new Wire(
              net < gap ? boxX(gap) : boxX(gap) + widths[gap] + LINE,
              netXs[net],
              y + LINE * (ni + 1) + LINE * 3 / 4,
              group.links().get(ni)));
    }
  }

  public List<Axis.Tick> nets() {
    return IntStream.range(0, nets.size())
        .mapToObj(i -> new Axis.Tick(netXs[i], nets.get(i).toString()))
        .toList();
  }

  public List<Box> boxes() {
    return boxes;
  }

  public List<Wire> wires() {
    return wires;
  }

  /** How many nodes found no room. */
  public int leftOut() {
    return leftOut;
  }

  public int width() {
    return boxX(nets.size()) + widths[nets.size()] + 2 * LINE;
  }

  public int height() {
    return Arrays.stream(bottoms).max().orElseThrow() + LINE / 2;
  }
}
