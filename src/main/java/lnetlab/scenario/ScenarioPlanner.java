package lnetlab.scenario;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Header;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.MatchEntry;
import lnetlab.lnet.SitePlan;
import lnetlab.memory.MemoryPlan;
import lnetlab.net.FabricPlan;
import lnetlab.net.Link;
import lnetlab.net.Links;
import lnetlab.net.NodeSet;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.FaultPlan;
import lnetlab.scenario.plan.Command;
import lnetlab.scenario.plan.FilePlanner;
import lnetlab.scenario.plan.Hops;
import lnetlab.scenario.plan.MemoryPlanner;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.SitePlanner;
import lnetlab.scenario.plan.SoftwarePlanner;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.plan.TimePlanner;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.plan.WorkloadPlanner;
import lnetlab.scenario.spec.FabricSpec;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Origin;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Compiles a whole scenario. It goes on past each problem, and throws them all at the end. */
final class ScenarioPlanner {
  private final ScenarioFile file;
  private final Place top;
  private final Origin origin;
  private final long seed;
  private final TimePlanner namedTimes = new TimePlanner();
  private final NodeTable nodes;
  private final WorkloadPlanner workload;
  private final List<@Nullable SitePlan> sites;
  private final Tables tables;
  private final List<FaultInfo> faults = new ArrayList<>();

  ScenarioPlanner(ScenarioFile file, Place top, Origin origin) {
    this.file = file;
    this.origin = origin;
    this.top = top;
    seed = requireNonNullElse(file.seed(), 1L);
    nodes = new NodeTable(file.nodes(), top.get("nodes"));
    nodes.readSwitches(file.switches(), top.get("switches"));
    SoftwarePlanner software = new SoftwarePlanner(nodes, file.driver(), top.get("driver"));
    sites =
        SitePlanner.read(nodes, software, file.lnet(), top.get("lnet"), !file.commands().isEmpty());
    tables =
        new Tables(
            nodes,
            new OpTable(nodes),
            new Hops(nodes, sites),
            software,
            file.until() instanceof When.At);
    workload = new WorkloadPlanner(nodes, tables.ops(), namedTimes);
  }

  Scenario read() {
    namedTimes.read(file.until(), top.get("until"), TimeSlot.END.of(0), Time.NEVER);
    Map<Integer, MemoryPlan> memories =
        MemoryPlanner.read(
            new MemoryPlanner.Keys(file.memory(), file.processes(), file.order(), top),
            nodes,
            tables.ops(),
            namedTimes);
    workload.readPairs(file.files().failoverPairs(), top.get("files").get("failover_pairs"));
    top.get("workload").forEach(file.workload(), workload::read);
    List<Command> commands = Command.read(file.commands(), top.get("commands"), tables, namedTimes);
    top.get("faults").forEach(file.faults(), (fault, place) -> add(fault, place, false));
    int timeout =
        tables
            .software()
            .common()
            .tunablesOf(nodes.size() == 0 ? Drivers.all().get(0) : nodes.driver(0))
            .timeoutSeconds();
    Chaos chaos =
        file.chaos() == null ? null : Chaos.read(file.chaos(), top.get("chaos"), nodes, timeout);
    Links links = readLinks();
    if (chaos != null) {
      new ChaosDraw(chaos, tables, namedTimes, links, file.files().diskDelayOrUsual(), seed)
          .faults(top.get("chaos"))
          .forEach(fault -> add(fault, top.get("chaos"), true));
    }
    Expectation expectation =
        file.expect() == null
            ? null
            : new ExpectationPlanner(tables, !memories.isEmpty())
                .read(file.expect(), top.get("expect"));
    List<NodePlan> plans = readPlans(links, memories, commands);
    warnOfClamps(plans);
    Scenario scenario =
        new Scenario(
            file,
            origin,
            tables,
            plans,
            new FabricPlan(
                seed,
                links,
                gather(FaultPlan::packetFaults),
                gather(FaultPlan::partitions),
                gather(FaultPlan::degradations)),
            List.copyOf(faults),
            namedTimes.fixed(),
            namedTimes.triggers(tables.ops()),
            commands,
            chaos,
            expectation,
            top.warnings());
    top.throwIfBad();
    return scenario;
  }

  private void warnOfClamps(List<NodePlan> plans) {
    for (NodePlan plan : plans) {
      Place place = nodes.place(plan.node());
      if (top.isBad() || (plan.node() > 0 && place.equals(nodes.place(plan.node() - 1)))) {
        continue;
      }
      for (Nid nid : plan.nids()) {
        Driver driver = Drivers.of(nid.net());
        Tunables asked = plan.askedOn(nid.net());
        int taken = driver.clamped(asked).peerCredits();
        if (taken != asked.peerCredits()) {
          place.warn(
              "%s takes peer_credits %d as %d on %s"
                  .formatted(driver.name(), asked.peerCredits(), taken, nid.net()));
        }
      }
    }
  }

  private void add(Fault fault, Place place, boolean drawn) {
    if (faults.size() == FaultInfo.MAX_FAULTS) {
      place.problem(
          "this passes the limit of "
              + FaultInfo.MAX_FAULTS
              + " faults; use 'every' or 'probability'");
      return;
    }
    FaultInfo info = FaultInfo.of(fault, faults.size(), tables, place, drawn);
    info.readTimes(namedTimes, place);
    faults.add(info);
  }

  private <T> List<T> gather(Function<FaultPlan, List<T>> part) {
    return faults.stream().flatMap(fault -> part.apply(fault.plan()).stream()).toList();
  }

  private List<NodePlan> readPlans(
      Links links, Map<Integer, MemoryPlan> memories, List<Command> commands) {
    FilePlanner files = new FilePlanner(tables, file.files(), top.get("files"));
    Map<Integer, List<CommandPlan>> commandsOf =
        commands.stream()
            .collect(
                Collectors.groupingBy(
                    Command::node,
                    Collectors.mapping(Command::plan, Collectors.toUnmodifiableList())));
    Map<Integer, List<HostFault>> faultsOf = new HashMap<>();
    for (FaultInfo fault : faults) {
      for (int node : fault.nodes()) {
        faultsOf.computeIfAbsent(node, unused -> new ArrayList<>()).addAll(fault.plan().inside());
      }
    }
    // The members of a group share one place, and what it says is worked out once.
    record Group(Software software, List<MatchEntry> buffers) {}
    Map<Place, Group> groups = new HashMap<>();
    return IntStream.range(0, nodes.size())
        .mapToObj(
            node -> {
              Group group =
                  groups.computeIfAbsent(
                      nodes.place(node),
                      unused ->
                          new Group(
                              tables.software().of(node),
                              nodes.spec(node).buffers().stream()
                                  .map(ScenarioPlanner::readBuffer)
                                  .toList()));
              return new NodePlan(
                  node,
                  seed,
                  nodes.directory(),
                  group.software(),
                  nodes.endpoints(node),
                  links,
                  requireNonNullElse(file.fabric().completionDelay(), 2 * Time.MICROSECOND),
                  requireNonNullElse(file.fabric().cancelDelay(), 277 * Time.MICROSECOND),
                  requireNonNullElse(file.payload(), Payload.SYMBOLIC),
                  files.of(node),
                  group.buffers(),
                  workload.streamsOf(node),
                  List.copyOf(faultsOf.getOrDefault(node, List.of())),
                  memories.get(node),
                  sites.get(node),
                  commandsOf.getOrDefault(node, List.of()));
            })
        .toList();
  }

  private static MatchEntry readBuffer(NodeSpec.BufferSpec spec) {
    return new MatchEntry(
        requireNonNullElse(spec.portal(), StreamPlan.Addressing.BULK_PORTAL),
        spec.matchBits(),
        requireNonNullElse(spec.ignoreBits(), 0L),
        requireNonNullElse(spec.size(), Header.MAX_SIZE),
        requireNonNullElse(spec.uses(), 0),
        null,
        spec.from());
  }

  private Links readLinks() {
    Link usual = readLink(file.fabric().quality(), Link.DEFAULT);
    List<Links.Special> special = new ArrayList<>();
    top.get("fabric")
        .get("links")
        .forEach(
            file.fabric().links(), (link, place) -> special.add(readSpecial(link, place, usual)));
    return new Links(usual, List.copyOf(special));
  }

  private Links.Special readSpecial(FabricSpec.LinkSpec spec, Place place, Link usual) {
    NodeSet from = nodes.set(spec.from(), place.get("from"));
    NodeSet to = nodes.set(spec.to(), place.get("to"));
    Set<Net> near = nodes.netsOf(from);
    Set<Net> far = nodes.netsOf(to);
    if (!near.isEmpty() && !far.isEmpty() && Collections.disjoint(near, far)) {
      place.problem(
          "no packet can take this link, since its ends share no net; give the links to and from the routers between them");
    }
    return new Links.Special(from, to, readLink(spec.quality(), usual));
  }

  private static Link readLink(FabricSpec.Quality spec, Link outer) {
    return new Link(
        requireNonNullElse(spec.latency(), outer.latency()),
        requireNonNullElse(spec.jitter(), outer.jitter()),
        requireNonNullElse(spec.bandwidth(), outer.bandwidth()),
        requireNonNullElse(spec.retryTimeout(), outer.retryTimeout()),
        spec.retryTimeout() != null || outer.retryGiven(),
        requireNonNullElse(spec.matchTimeout(), outer.matchTimeout()));
  }
}
