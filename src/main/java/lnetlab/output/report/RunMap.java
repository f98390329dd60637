package lnetlab.output.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Blame;
import lnetlab.explain.FailuresAndStalls;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.output.Explanation;
import lnetlab.scenario.fault.Degrade;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.NodeTable;

/**
 * Fills the picture of a site with what befell it in a run. Nodes that are alike and had no trouble
 * share a box.
 */
final class RunMap {
  private static final int MOST_ALIKE = 4;
  private static final int MOST_FAULTS_IN_A_BOX = 3;

  private final Outcome outcome;
  private final NodeTable table;
  private final List<FaultInfo> faults;

  private RunMap(Outcome outcome) {
    this.outcome = outcome;
    table = outcome.scenario().nodes();
    Map<Integer, Long> harm = Explanation.failedBehind(outcome.result());
    faults =
        outcome.scenario().faults().stream()
            .filter(
                fault ->
                    Blame.lasts(fault) && outcome.result().faults().get(fault.number()).fired())
            .sorted(Comparator.comparingLong(fault -> -harm.getOrDefault(fault.number(), -1L)))
            .limit(SiteMap.MOST_BOXES)
            .toList();
  }

  static SiteMap of(Outcome outcome) {
    RunMap map = new RunMap(outcome);
    return new SiteMap(
        map.table, SiteMap.alike(outcome.scenario()).stream().flatMap(map::split).toList());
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
  private Stream<SiteMap.Group> split(List<Integer> alike) {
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

  private SiteMap.Group group(List<Integer> nodes) {
    List<SiteMap.Note> notes = SiteMap.heading(table, nodes);
    List<FaultInfo> struck =
        faults.stream()
            .filter(fault -> nodes.stream().anyMatch(node -> strikes(fault, node)))
            .toList();
    struck.stream()
        .limit(MOST_FAULTS_IN_A_BOX)
        .forEach(
            fault ->
                notes.add(
                    new SiteMap.Note(
                        Names.of(fault.kind())
                            + " "
                            + Explanation.label(fault.number())
                            + share(nodes, node -> strikes(fault, node)),
                        Tone.FAULT)));
    if (struck.size() > MOST_FAULTS_IN_A_BOX) {
      notes.add(new SiteMap.Note("and more faults", Tone.FAULT));
    }
    notes.addAll(sufferingOf(nodes));
    boolean allStruck =
        nodes.stream()
            .allMatch(member -> faults.stream().anyMatch(fault -> strikes(fault, member)));
    return new SiteMap.Group(
        nodes,
        allStruck ? Tone.FAULT : Tone.PLAIN,
        notes,
        IntStream.range(0, table.nids(nodes.get(0)).size())
            .mapToObj(ni -> linkTone(nodes, ni))
            .toList());
  }

  private static String share(List<Integer> nodes, Predicate<Integer> struck) {
    return nodes.size() == 1
        ? ""
        : " on %s of %s"
            .formatted(
                Names.number(nodes.stream().filter(struck).count()), Names.number(nodes.size()));
  }

  private List<SiteMap.Note> sufferingOf(List<Integer> nodes) {
    List<FailuresAndStalls.Suffering> all =
        nodes.stream().flatMap(node -> outcome.setbacks().of(node).stream()).toList();
    long lost = all.stream().mapToLong(FailuresAndStalls.Suffering::lost).sum();
    if (lost > 0) {
      String fate = outcome.result().totals().unfinished() == 0 ? " failed" : " failed or hung";
      return List.of(
          new SiteMap.Note(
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
                new SiteMap.Note(
                    "waits of up to "
                        + Durations.rough(wait)
                        + share(nodes, node -> outcome.setbacks().of(node).isPresent()),
                    Tone.PLAIN))
        .toList();
  }

  /** A link is marked if a fault struck it on all these nodes. */
  private Tone linkTone(List<Integer> nodes, int ni) {
    List<FaultInfo> striking =
        faults.stream()
            .filter(
                fault ->
                    nodes.stream()
                        .anyMatch(node -> fault.plan().strikesLinkOf(InterfaceId.of(node, ni))))
            .toList();
    if (!nodes.stream()
        .allMatch(
            node ->
                striking.stream()
                    .anyMatch(fault -> fault.plan().strikesLinkOf(InterfaceId.of(node, ni))))) {
      return Tone.PLAIN;
    }
    return striking.stream().allMatch(fault -> fault.fault() instanceof Degrade)
        ? Tone.FAULT
        : Tone.WRONG;
  }
}
