package lnetlab.live;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.cluster.ClusterJvms;
import lnetlab.conduct.Director;
import lnetlab.conduct.RunFact;
import lnetlab.link.FabricPlan;
import lnetlab.link.Link;
import lnetlab.link.Partition;
import lnetlab.result.Counter;
import lnetlab.run.Referee;
import lnetlab.scenario.NodeTable;
import lnetlab.scenario.Scenario;
import lnetlab.time.Time;

/** Takes the {@link Status} of a live cluster, between two windows. */
record Surveyor(Director director, ClusterJvms jvms, Referee referee, Journal journal) {
  /** With more nodes than this, the links are too many to read, so only the odd ones are listed. */
  private static final int MOST_NODES_WITH_ALL_LINKS = 12;

  Status survey(long now, double speed) {
    Scenario scenario = director.scenario();
    Map<String, Long> counters = new LinkedHashMap<>();
    Stream.of(Counter.values())
        .forEach(counter -> counters.put(counter.key(), referee.count(counter)));
    return new Status(
        scenario.name(),
        Time.seconds(now),
        speed,
        0,
        IntStream.range(0, scenario.nodes().size()).mapToObj(this::stateOf).toList(),
        links(now),
        scenario.faults().stream()
            .filter(fault -> !Recording.isOver(fault.span(), now, director.moments()))
            .map(
                fault ->
                    new Status.FaultState(
                        fault.number(),
                        fault.summary(),
                        fault.span().activeAt(now, director.moments())))
            .toList(),
        counters,
        referee.checker().violations().stream()
            .map(violation -> Referee.describe(violation, scenario))
            .toList(),
        journal.latest());
  }

  private Status.NodeState stateOf(int node) {
    NodeTable nodes = director.scenario().nodes();
    RunFact.Booted booted = journal.lastBoot(node);
    return new Status.NodeState(
        nodes.name(node),
        nodes.nid(node).toString(),
        director.isOn(node),
        booted.release().toString(),
        booted.boot(),
        jvms.pidOf(node));
  }

  private List<Status.LinkState> links(long now) {
    NodeTable nodes = director.scenario().nodes();
    FabricPlan fabric = director.scenario().fabric();
    List<Partition> cuts =
        fabric.partitions().stream()
            .filter(cut -> cut.span().activeAt(now, director.moments()))
            .toList();
    List<Status.LinkState> links = new ArrayList<>();
    for (int pair = 0; pair < nodes.size() * nodes.size(); pair++) {
      int from = pair / nodes.size();
      int to = pair % nodes.size();
      Link link = fabric.links().between(from, to);
      boolean cut = cuts.stream().anyMatch(partition -> partition.separates(from, to));
      boolean odd = cut || !link.equals(fabric.links().usual());
      if (from != to && (odd || nodes.size() <= MOST_NODES_WITH_ALL_LINKS)) {
        links.add(
            new Status.LinkState(
                nodes.name(from), nodes.name(to), Time.format(link.latency()), cut));
      }
    }
    return links;
  }
}
