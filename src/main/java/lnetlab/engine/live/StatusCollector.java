package lnetlab.engine.live;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.time.Time;
import lnetlab.engine.cluster.ClusterJvms;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.engine.run.Load;
import lnetlab.engine.run.ResultCollector;
import lnetlab.host.RunFact;
import lnetlab.net.FabricPlan;
import lnetlab.net.Link;
import lnetlab.net.Partition;
import lnetlab.result.Counter;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Degrade;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.NodeTable;

/** Takes the {@link Status} of a live cluster, between two windows. */
record StatusCollector(
    FaultScheduler scheduler,
    ClusterJvms jvms,
    ResultCollector collector,
    Journal journal,
    NodeWatch watch) {
  /** With more nodes than this, the links are too many to read, so only the odd ones are listed. */
  private static final int MOST_NODES_WITH_ALL_LINKS = 12;

  Status survey(long now, double speed) {
    Scenario scenario = scheduler.scenario();
    List<FaultInfo> inForce =
        scenario.faults().stream()
            .filter(fault -> fault.span().activeAt(now, scheduler.namedTimes()))
            .toList();
    Map<String, Long> counters = new LinkedHashMap<>();
    Stream.of(Counter.values())
        .forEach(counter -> counters.put(counter.key(), collector.count(counter)));
    return new Status(
        scenario.name(),
        Time.seconds(now),
        speed,
        0,
        IntStream.range(0, scenario.nodes().size())
            .mapToObj(node -> stateOf(node, inForce))
            .toList(),
        links(now),
        scenario.faults().stream()
            .filter(fault -> !Recording.isOver(fault.span(), now, scheduler.namedTimes()))
            .map(
                fault ->
                    new Status.FaultState(
                        fault.number(),
                        fault.summary(),
                        fault.span().activeAt(now, scheduler.namedTimes())))
            .toList(),
        counters,
        collector.checker().violations().stream()
            .map(violation -> ResultCollector.describe(violation, scenario))
            .toList(),
        journal.latest());
  }

  Load loadUpTo(long now) {
    return collector.load().upTo(now, watch.oldestStartOr(now));
  }

  private static String linkOf(InterfaceId id, List<FaultInfo> inForce) {
    List<FaultInfo> striking =
        inForce.stream().filter(fault -> fault.plan().strikesLinkOf(id)).toList();
    return striking.isEmpty()
        ? "up"
        : striking.stream().allMatch(fault -> fault.fault() instanceof Degrade)
            ? "degraded"
            : "down";
  }

  private Status.NodeState stateOf(int node, List<FaultInfo> inForce) {
    NodeTable nodes = scheduler.scenario().nodes();
    RunFact.Booted booted = journal.lastBoot(node);
    return new Status.NodeState(
        nodes.name(node),
        nodes.nid(node).toString(),
        scheduler.isOn(node),
        booted.release().toString(),
        booted.boot(),
        jvms.pidOf(node),
        watch.forwards(node),
        nodes
            .interfacesOf(node)
            .map(id -> watch.rail(node, nodes.directory().nidOf(id), linkOf(id, inForce)))
            .toList(),
        watch.routes(node),
        watch.imports(node));
  }

  private List<Status.LinkState> links(long now) {
    NodeTable nodes = scheduler.scenario().nodes();
    FabricPlan fabric = scheduler.scenario().fabric();
    List<Partition> cuts =
        fabric.partitions().stream()
            .filter(cut -> cut.span().activeAt(now, scheduler.namedTimes()))
            .toList();
    List<Status.LinkState> links = new ArrayList<>();
    for (int pair = 0; pair < nodes.size() * nodes.size(); pair++) {
      int from = pair / nodes.size();
      int to = pair % nodes.size();
      Link link = fabric.links().between(from, to);
      if (from == to || nodes.nidFacing(from, to).isEmpty()) {
        continue;
      }
      boolean cut =
          !cuts.isEmpty()
              && nodes
                  .interfacesOf(from)
                  .allMatch(
                      near ->
                          nodes
                              .interfacesOf(to)
                              .allMatch(
                                  far ->
                                      !nodes
                                              .directory()
                                              .nidOf(near)
                                              .sharesNetWith(nodes.directory().nidOf(far))
                                          || cuts.stream()
                                              .anyMatch(
                                                  partition -> partition.separates(near, far))));
      boolean odd = cut || !link.equals(fabric.links().usual());
      if (odd || nodes.size() <= MOST_NODES_WITH_ALL_LINKS) {
        links.add(
            new Status.LinkState(
                nodes.name(from), nodes.name(to), Time.format(link.latency()), cut));
      }
    }
    return links;
  }
}
