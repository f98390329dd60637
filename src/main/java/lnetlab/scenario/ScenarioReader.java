package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.app.files.FileSettings;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.host.Software;
import lnetlab.io.Document;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Header;
import lnetlab.lnet.MatchEntry;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.net.FabricPlan;
import lnetlab.net.Link;
import lnetlab.net.Links;

/** Reads a whole scenario. It goes on past each problem, and throws them all at the end. */
final class ScenarioReader {
  private static final int MAX_MEMBERS = 16;

  private final Document document;
  private final Field root;
  private final TimeReader namedTimes = new TimeReader();

  ScenarioReader(Document document) {
    this.document = document;
    root = document.open();
  }

  private void checkKeys() {
    if (root.get("version").whole(1, Integer.MAX_VALUE, Scenario.FORMAT) > Scenario.FORMAT) {
      root.get("version")
          .problem(
              "this lnetlab reads version " + Scenario.FORMAT + "; the file needs a newer one");
      root.throwIfBad();
    }
    root.allowing(
        "version",
        "name",
        "description",
        "seed",
        "until",
        "settle",
        "payload",
        "driver",
        "lnet",
        "nodes",
        "fabric",
        "files",
        "memory",
        "processes",
        "order",
        "workload",
        "commands",
        "faults",
        "chaos",
        "expect",
        "$schema");
  }

  Scenario read() {
    checkKeys();
    long seed = root.get("seed").parse(Units::bits).orElse(1L);
    namedTimes.read(root.get("until"), TimeSlot.END.of(0), Time.NEVER);
    NodeTable nodes = new NodeTable(root.required("nodes", "{server: {nid: 17@kfi}}"));
    OpTable ops = new OpTable(nodes);
    MemoryReader.readSettings(root.get("memory"), MemorySettings.DEFAULT);
    Map<Integer, MemoryPlan> memories = MemoryReader.read(root, nodes, ops, namedTimes);

    WorkloadReader workload = new WorkloadReader(nodes, ops, namedTimes);
    List<Field> entries = root.get("workload").items();
    IntStream.range(0, entries.size()).forEach(index -> workload.read(entries.get(index), index));

    List<Command> commands = Command.read(root.get("commands"), nodes, namedTimes);
    SiteReader sites = new SiteReader(nodes, root.get("lnet"));
    SoftwareReader software = new SoftwareReader(nodes, root.get("driver"));
    FaultReader faults = new FaultReader(nodes, ops, namedTimes, software);
    root.get("faults").items().forEach(fault -> faults.read(fault, false));
    int timeout =
        software
            .common()
            .tunablesOf(nodes.size() == 0 ? Drivers.all().get(0) : nodes.driver(0))
            .timeoutSeconds();
    Chaos chaos =
        root.get("chaos").isPresent() ? Chaos.read(root.get("chaos"), nodes, timeout) : null;
    List<Map<String, Object>> drawn =
        chaos == null
            ? List.of()
            : new ChaosDraw(chaos, nodes, ops, namedTimes, new Paths(nodes, sites::read))
                .faults(seed);
    drawn.forEach(fault -> faults.read(root.get("chaos").holding(fault), true));

    Field fabric =
        root.get("fabric")
            .allowing(
                "members",
                "latency",
                "jitter",
                "bandwidth",
                "retry_timeout",
                "match_timeout",
                "completion_delay",
                "cancel_delay",
                "links");
    Links links = readLinks(fabric, nodes);
    Scenario scenario =
        new Scenario(
            document,
            Names.printable(root.get("name").text(defaultName())),
            root.get("description").text(""),
            seed,
            nodes,
            readPlans(nodes, seed, links, workload, faults, memories, software, sites, commands),
            new FabricPlan(
                seed, links, List.copyOf(faults.packetFaults), List.copyOf(faults.partitions)),
            fabric.get("members").whole(1, MAX_MEMBERS, 1),
            ops,
            List.copyOf(faults.infos),
            namedTimes.fixed(),
            namedTimes.triggers(ops),
            root.get("files").get("disk_delay").duration(100 * Time.MICROSECOND),
            chaos,
            drawn,
            root.get("expect").isPresent() ? Expectation.read(root.get("expect"), ops, true) : null,
            commands,
            root.get("settle").positiveDuration(1800 * Time.SECOND),
            software.warnings());
    root.throwIfBad();
    return scenario;
  }

  private String defaultName() {
    return document.source().replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\.(ya?ml|json)$", "");
  }

  private List<NodePlan> readPlans(
      NodeTable nodes,
      long seed,
      Links links,
      WorkloadReader workload,
      FaultReader faults,
      Map<Integer, MemoryPlan> memories,
      SoftwareReader software,
      SiteReader sites,
      List<Command> commands) {
    Map<Integer, List<CommandPlan>> commandsOf =
        commands.stream()
            .collect(
                Collectors.groupingBy(
                    Command::node,
                    Collectors.mapping(Command::plan, Collectors.toUnmodifiableList())));
    Field files = root.get("files").allowing("checksums", "timeout", "resends", "disk_delay");
    FileSettings usual = FileSettings.DEFAULT;
    FileSettings fileSettings =
        new FileSettings(
            files.get("checksums").flag(usual.checksums()),
            files.get("timeout").positiveDuration(usual.timeout()),
            files.get("resends").whole(0, 1_000_000, usual.resends()));
    Payload payload = root.get("payload").choice(Payload.class, "payload").orElse(Payload.SYMBOLIC);
    long workDelay = root.get("fabric").get("completion_delay").duration(2 * Time.MICROSECOND);
    long cancelDelay = root.get("fabric").get("cancel_delay").duration(277 * Time.MICROSECOND);

    // The members of a group share one field, which is read once.
    record Group(Software software, int endpoints, List<MatchEntry> buffers) {}
    Map<String, Group> groups = new HashMap<>();
    List<NodePlan> plans = new ArrayList<>();
    for (int node = 0; node < nodes.size(); node++) {
      Field field = nodes.field(node);
      int first = node;
      Group group =
          groups.computeIfAbsent(
              field.path(),
              unused -> {
                MemoryReader.cpusOf(field);
                MemoryReader.readSettings(field.get("memory"), MemorySettings.DEFAULT);
                return new Group(
                    software.of(first),
                    WorkloadReader.endpointsOf(field),
                    field.get("buffers").items().stream().map(ScenarioReader::readBuffer).toList());
              });
      plans.add(
          new NodePlan(
              node,
              seed,
              nodes.directory(),
              group.software(),
              group.endpoints(),
              links,
              workDelay,
              cancelDelay,
              payload,
              fileSettings,
              group.buffers(),
              workload.streamsOf(node),
              faults.faultsOf(node),
              memories.get(node),
              sites.read(node),
              commandsOf.getOrDefault(node, List.of())));
    }
    return List.copyOf(plans);
  }

  private static MatchEntry readBuffer(Field field) {
    field.allowing("portal", "match_bits", "ignore_bits", "size", "uses", "from");
    return new MatchEntry(
        field.get("portal").whole(0, WorkloadReader.MAX_PORTAL, StreamPlan.Addressing.BULK_PORTAL),
        field.required("match_bits", "0x10").parse(WorkloadReader::matchBits).orElse(0L),
        field.get("ignore_bits").parse(Units::bits).orElse(0L),
        field.get("size").parse(WorkloadReader::size).orElse(Header.MAX_SIZE),
        field.get("uses").whole(1, Integer.MAX_VALUE, 0),
        null,
        field.get("from").parse(Nid::parse).orElse(null));
  }

  private static Links readLinks(Field fabric, NodeTable nodes) {
    Link usual = readLink(fabric, Link.DEFAULT);
    return new Links(
        usual,
        fabric.get("links").items().stream()
            .map(
                link ->
                    link.allowing(
                        "from",
                        "to",
                        "latency",
                        "jitter",
                        "bandwidth",
                        "retry_timeout",
                        "match_timeout"))
            .map(
                link ->
                    new Links.Special(
                        nodes.read(link.get("from")),
                        nodes.read(link.get("to")),
                        readLink(link, usual)))
            .toList());
  }

  private static Link readLink(Field field, Link outer) {
    return new Link(
        field.get("latency").positiveDuration(outer.latency()),
        field.get("jitter").duration(outer.jitter()),
        field.get("bandwidth").parse(Units::bandwidth).orElse(outer.bandwidth()),
        field.get("retry_timeout").duration(outer.retryTimeout()),
        field.get("match_timeout").duration(outer.matchTimeout()));
  }
}
