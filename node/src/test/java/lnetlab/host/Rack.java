package lnetlab.host;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.Answer;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.history.Fact;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.kernel.Durable;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.memory.MemoryPlan;
import lnetlab.net.FabricPlan;
import lnetlab.net.Link;
import lnetlab.net.Links;
import lnetlab.net.PacketChooser;
import lnetlab.net.Partition;
import lnetlab.net.Port;
import lnetlab.net.Side;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.rpc.FilePlan;

/**
 * A few whole nodes on one fabric, built from plans with no scenario. It runs when the first reply
 * or fact is read, until well after the last thing that it was given to do.
 */
public final class Rack implements Environment {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final long AFTERMATH = 400 * Time.SECOND;

  /** What one command answered. */
  public final class Reply {
    private final int number;

    private Reply(int number) {
      this.number = number;
    }

    private HistoryEntry end() {
      return history().stream()
          .filter(
              each ->
                  each.fact() instanceof CommandFact.CommandEnded end && end.command() == number)
          .findFirst()
          .orElseThrow();
    }

    private Answer answer() {
      return ((CommandFact.CommandEnded) end().fact()).answer();
    }

    public int exit() {
      return answer().exit();
    }

    public boolean succeeded() {
      return exit() == 0;
    }

    public long took() {
      return end().time() - times.get(number);
    }

    /** Its text, its tree of YAML, or null. */
    public Object printed() {
      return answer().toTree();
    }

    public JsonNode output() {
      return JSON.valueToTree(printed());
    }

    /** The first value with this key, at any depth. */
    public String get(String key) {
      return output().findValue(key).asText();
    }

    public String get(String nid, String key) {
      return of(nid).findValue(key).asText();
    }

    public int number(String key) {
      return Integer.parseInt(get(key));
    }

    public int number(String nid, String key) {
      return of(nid).findValue(key).asInt();
    }

    /** All values with this key, at any depth. */
    public List<String> all(String key) {
      return output().findValuesAsText(key);
    }

    /** What it shows for one interface. */
    public JsonNode of(String nid) {
      return output().findParents("nid").stream()
          .filter(ni -> ni.get("nid").asText().equals(nid))
          .findFirst()
          .orElseThrow();
    }
  }

  private static final class Draft {
    final List<Nid> nids = new ArrayList<>();
    final List<SitePlan.Route> routes = new ArrayList<>();
    final List<CommandPlan> commands = new ArrayList<>();
    final List<StreamPlan> streams = new ArrayList<>();
    final List<HostFault> faults = new ArrayList<>();
    boolean forwarding;
    MemoryPlan memory;
    long off = Time.NEVER;
  }

  private final List<String> names = new ArrayList<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Parameter.Setting> settings = new ArrayList<>();
  private final List<Partition> cuts = new ArrayList<>();
  private final List<Event> edges = new ArrayList<>();
  private final List<HistoryEntry> history = new ArrayList<>();
  private final Agenda agenda = new Agenda();

  /** The named times. The first is the start. */
  private final List<Long> times = new ArrayList<>(List.of(0L));

  private Build build = Build.of(Release.DEFAULT);
  private Tunables tunables = Tunables.UNSET;
  private NamedTimes namedTimes;

  public Rack node(String name, String... nids) {
    names.add(name);
    drafts.add(new Draft());
    Stream.of(nids).map(Nid::parse).forEach(last().nids::add);
    return this;
  }

  private Draft last() {
    return drafts.get(drafts.size() - 1);
  }

  private Draft draft(String node) {
    return drafts.get(names.indexOf(node));
  }

  private int timeAt(double second) {
    times.add(Math.round(second * Time.SECOND));
    return times.size() - 1;
  }

  /** This and the next two concern the node that was added last. */
  public Rack route(String net, String gateway) {
    last()
        .routes
        .add(new SitePlan.Route(Net.parse(net), Nid.parse(gateway), SitePlan.HOPS_UNSET, 0));
    return this;
  }

  public Rack forwarding() {
    last().forwarding = true;
    return this;
  }

  public Rack memory(MemoryPlan plan) {
    last().memory = plan;
    return this;
  }

  public Rack set(Parameter parameter, int value) {
    settings.add(new Parameter.Setting(parameter, value));
    return this;
  }

  /** Takes parameters in the form {@code auto_down: 0, peer_timeout: 30}. */
  public Rack set(String parameters) {
    Pattern.compile("(\\w+): (\\d+)")
        .matcher(parameters)
        .results()
        .forEach(
            each ->
                set(
                    Parameter.valueOf(each.group(1).toUpperCase(Locale.ROOT)),
                    Integer.parseInt(each.group(2))));
    return this;
  }

  public Rack release(String tag) {
    build = Build.of(Release.of(tag));
    return this;
  }

  /** That of every driver. */
  public Rack timeout(int seconds) {
    tunables = tunables.withTimeout(seconds);
    return this;
  }

  /** One operation in each second. */
  public Rack stream(OpKind kind, String from, String to, int size, int second, int count) {
    int at = timeAt(second);
    StreamPlan.Addressing addressing =
        new StreamPlan.Addressing(
            0, StreamPlan.Addressing.BULK_PORTAL, null, true, kind == OpKind.PUT, null, null);
    draft(from)
        .streams
        .add(
            new StreamPlan(
                at,
                kind,
                names.indexOf(to),
                at,
                0,
                0,
                count,
                Time.SECOND,
                1,
                size,
                size,
                0,
                addressing,
                null));
    return this;
  }

  public Rack powerOff(String node, int second) {
    draft(node).off = times.get(timeAt(second));
    return this;
  }

  public Rack linkDown(String nid, int second) {
    InterfaceId link = directory().find(Nid.parse(nid));
    int fault = cuts.size();
    Span span = new Span(timeAt(second), NamedTimes.NONE, 0, NamedTimes.NONE);
    cuts.add(new Partition(fault, span, Side.of(link), Side.EVERYWHERE, false));
    drafts.get(link.node()).faults.add(new HostFault.LinkDown(fault, Side.of(link)));
    edges.add(
        Event.onNode(
            link.node(),
            second * Time.SECOND,
            fault,
            Hold.NONE,
            new FaultEdge(fault, true, false)));
    return this;
  }

  public Reply at(double second, String node, String line) {
    int number = timeAt(second);
    draft(node).commands.add(new CommandPlan(number, number, false, line, null));
    return new Reply(number);
  }

  public <F extends Fact> List<F> facts(Class<F> type) {
    return history().stream()
        .map(HistoryEntry::fact)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public long successes() {
    return facts(OpFact.OpEnded.class).stream().filter(end -> end.status() == 0).count();
  }

  private Directory directory() {
    return Directory.of(drafts.stream().map(draft -> List.copyOf(draft.nids)).toList());
  }

  private List<HistoryEntry> history() {
    if (namedTimes == null) {
      namedTimes = NamedTimes.of(times.stream().mapToLong(Long::longValue).toArray());
      run();
    }
    return history;
  }

  private void run() {
    FabricPlan fabric =
        new FabricPlan(1, new Links(Link.DEFAULT, List.of()), List.of(), cuts, List.of());
    Stepper stepper = new Stepper();
    List<Node> nodes = new ArrayList<>();
    List<Port> ports = new ArrayList<>();
    for (int node = 0; node < drafts.size(); node++) {
      ports.add(new Port(node, fabric, this, PacketChooser.NONE));
      nodes.add(
          new Node(
              planOf(node, fabric.links()),
              0,
              0,
              new Durable(Durable.Saved.NOTHING),
              this,
              HostChooser.NONE,
              stepper));
      stepper.boot(nodes.get(node));
    }
    edges.forEach(this::schedule);
    while (agenda.nextTime() < Collections.max(times) + AFTERMATH) {
      Event event = agenda.take();
      if (event.isOnPort()) {
        ports.get(event.node()).step(event);
      } else if (event.time() < drafts.get(event.node()).off) {
        stepper.step(nodes.get(event.node()), event);
      } else {
        Optional.ofNullable(Port.bounce(event)).ifPresent(this::schedule);
      }
    }
  }

  private NodePlan planOf(int node, Links links) {
    Draft draft = drafts.get(node);
    return new NodePlan(
        node,
        1,
        directory(),
        new Software(build, tunables, 0),
        1,
        links,
        2 * Time.MICROSECOND,
        277 * Time.MICROSECOND,
        Payload.SYMBOLIC,
        FilePlan.NONE,
        List.of(),
        draft.streams,
        draft.faults,
        draft.memory,
        new SitePlan(settings, List.of(), draft.routes, draft.forwarding),
        draft.commands);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    history.add(new HistoryEntry(time, node, fact));
  }

  @Override
  public void schedule(Event event) {
    agenda.add(event, namedTimes);
  }

  @Override
  public NamedTimes namedTimes() {
    return namedTimes;
  }
}
