package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Blame;
import lnetlab.explain.FailuresAndStalls;
import lnetlab.io.Names;
import lnetlab.output.Explanation;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.NodeTable;

/**
 * The picture of a site: its nets as upright lines, and its nodes as boxes that are joined to them.
 * Nodes that are alike and had no trouble share a box.
 */
public final class SiteMap {
  public static final int LINE = 16;
  public static final int TOP = 30;

  private static final int MOST_ALIKE = 4;
  private static final int MOST_BOXES = 60;
  private static final int MOST_FAULTS_IN_A_BOX = 3;
  private static final int REACH = 44;

  /** A line of a box. */
  public record Note(String text, Tone tone) {}

  /** A node, or several. The first note is the name. */
  public record Box(int x, int y, int width, Tone tone, List<Note> notes) {
    public int height() {
      return heightOf(notes);
    }
  }

  /** An interface, from its box to its net. */
  public record Wire(int from, int to, int y, boolean failed) {}

  private record Group(List<Integer> nodes, int gap, List<Note> notes) {}

  private final Outcome outcome;
  private final NodeTable table;
  private final List<Net> nets;
  private final List<FaultInfo> faults;
  private final int[] netXs;
  private final List<Box> boxes = new ArrayList<>();
  private final List<Wire> wires = new ArrayList<>();

  /** The next free height, and the width of the boxes, before each net and after the last. */
  private final int[] bottoms;

  private final int[] widths;
  private int leftOut;

  SiteMap(Outcome outcome) {
    this.outcome = outcome;
    table = outcome.scenario().nodes();
    Map<Integer, Long> harm = Explanation.failedBehind(outcome.result());
    faults =
        outcome.scenario().faults().stream()
            .filter(
                fault ->
                    Blame.lasts(fault) && outcome.result().faults().get(fault.number()).fired())
            .sorted(Comparator.comparingLong(fault -> -harm.getOrDefault(fault.number(), -1L)))
            .limit(MOST_BOXES)
            .toList();
    Map<List<Net>, List<Integer>> alike = new LinkedHashMap<>();
    for (int node = 0; node < table.size(); node++) {
      alike.computeIfAbsent(netsOf(table, node), unused -> new ArrayList<>()).add(node);
    }
    nets = netsInOrder(table, alike.values().stream().map(nodes -> nodes.get(0)).toList());
    List<Group> groups = alike.values().stream().flatMap(this::split).toList();
    widths = new int[nets.size() + 1];
    for (Group group : groups) {
      group
          .notes()
          .forEach(
              note -> widths[group.gap()] = Math.max(widths[group.gap()], Text.width(note.text())));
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

  /** Whether a fault that lasts is about this node. A link that is down is only about its own. */
  static boolean strikes(FaultInfo fault, int node) {
    return fault.nodes().length > 0
        ? fault.actsOn(node)
        : fault.plan().partitions().stream()
            .anyMatch(cut -> cut.first().touches(node) || cut.second().touches(node));
  }

  /**
   * The worst-hit node and one for each of the most harmful faults get boxes of their own, and the
   * rest share one.
   */
  private Stream<Group> split(List<Integer> alike) {
    if (alike.size() <= MOST_ALIKE) {
      return alike.stream().map(node -> group(List.of(node)));
    }
    Stream<Integer> oneOfEach =
        faults.stream()
            .flatMap(fault -> alike.stream().filter(node -> strikes(fault, node)).limit(1));
    Stream<Integer> worstHit =
        outcome
            .setbacks()
            .worstHit()
            .map(FailuresAndStalls.Suffering::node)
            .filter(alike::contains)
            .stream();
    List<Integer> own =
        Stream.concat(worstHit, oneOfEach).distinct().limit(MOST_ALIKE).sorted().toList();
    return Stream.concat(
        own.stream().map(node -> group(List.of(node))),
        Stream.of(group(alike.stream().filter(node -> !own.contains(node)).toList())));
  }

  private Group group(List<Integer> nodes) {
    int first = nodes.get(0);
    String others = nodes.size() > 1 ? " and " + Names.count(nodes.size() - 1L, "other") : "";
    String role = Boolean.TRUE.equals(table.spec(first).forwarding()) ? " (router)" : "";
    List<Note> notes = new ArrayList<>();
    notes.add(new Note(Text.clipped(table.name(first) + others + role), Tone.PLAIN));
    table
        .nids(first)
        .forEach(nid -> notes.add(new Note(nid + (others.isEmpty() ? "" : ", …"), Tone.FAILED)));
    List<FaultInfo> struck =
        faults.stream()
            .filter(fault -> nodes.stream().anyMatch(node -> strikes(fault, node)))
            .toList();
    struck.stream()
        .limit(MOST_FAULTS_IN_A_BOX)
        .forEach(
            fault ->
                notes.add(
                    new Note(
                        Names.of(fault.kind())
                            + " "
                            + Explanation.label(fault.number())
                            + share(nodes, node -> strikes(fault, node)),
                        Tone.FAULT)));
    if (struck.size() > MOST_FAULTS_IN_A_BOX) {
      notes.add(new Note("and more faults", Tone.FAULT));
    }
    notes.addAll(sufferingOf(nodes));
    int[] own = netsOf(table, first).stream().mapToInt(nets::indexOf).sorted().toArray();
    return new Group(nodes, own.length == 1 && own[0] == 0 ? 0 : own[0] + 1, notes);
  }

  private static String share(List<Integer> nodes, Predicate<Integer> struck) {
    return nodes.size() == 1
        ? ""
        : " on %s of %s"
            .formatted(
                Names.number(nodes.stream().filter(struck).count()), Names.number(nodes.size()));
  }

  private List<Note> sufferingOf(List<Integer> nodes) {
    List<FailuresAndStalls.Suffering> all =
        nodes.stream().flatMap(node -> outcome.setbacks().of(node).stream()).toList();
    long lost = all.stream().mapToLong(FailuresAndStalls.Suffering::lost).sum();
    if (lost > 0) {
      String fate = outcome.result().totals().unfinished() == 0 ? " failed" : " failed or hung";
      return List.of(
          new Note(
              Names.count(lost, "operation")
                  + fate
                  + share(
                      nodes,
                      node ->
                          outcome.setbacks().of(node).filter(own -> own.lost() > 0).isPresent()),
              Tone.WRONG));
    }
    return all.stream().map(own -> own.slowest().waited()).max(Comparator.naturalOrder()).stream()
        .map(
            wait ->
                new Note(
                    "waits of up to "
                        + Durations.rough(wait)
                        + share(nodes, node -> outcome.setbacks().of(node).isPresent()),
                    Tone.PLAIN))
        .toList();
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
    int gap = group.gap();
    int last = netsOf(table, node).stream().mapToInt(nets::indexOf).reduce(gap, Math::max);
    int y = Arrays.stream(bottoms, gap, last + 1).max().orElseThrow();
    Arrays.fill(bottoms, gap, last + 1, y + heightOf(group.notes()) + LINE / 2);
    boolean struck =
        group.nodes().stream()
            .allMatch(member -> faults.stream().anyMatch(fault -> strikes(fault, member)));
    boxes.add(
        new Box(boxX(gap), y, widths[gap] + LINE, struck ? Tone.FAULT : Tone.PLAIN, group.notes()));
    for (int ni = 0; ni < table.nids(node).size(); ni++) {
      int net = nets.indexOf(table.nids(node).get(ni).net());
      wires.add(
          new Wire(
              net < gap ? boxX(gap) : boxX(gap) + widths[gap] + LINE,
              netXs[net],
              y + LINE * (ni + 1) + LINE * 3 / 4,
              wasDown(group.nodes(), ni)));
    }
  }

  /** Whether all these nodes lost the link of the interface at this position. */
  private boolean wasDown(List<Integer> nodes, int ni) {
    return nodes.stream()
        .map(table::nids)
        .allMatch(
            nids ->
                ni < nids.size()
                    && faults.stream()
                        .anyMatch(
                            fault -> fault.plan().strikesLinkOf(table.interfaceOf(nids.get(ni)))));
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
