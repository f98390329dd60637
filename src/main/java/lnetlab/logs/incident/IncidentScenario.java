package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Header;
import lnetlab.release.Release;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.LinkDown;
import lnetlab.scenario.fault.PowerOff;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.Sizes;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Origin;
import org.jspecify.annotations.Nullable;

/** Writes the smallest site in which an incident can happen, with the NIDs that the log names. */
public final class IncidentScenario {
  private static final long START = 30;

  /** Long enough for every default timeout to fire. */
  private static final long SHORTEST = 400;

  private static final long LONGEST = 1_800;
  private static final long SECONDS_BETWEEN_OPERATIONS = 20;
  private static final int NET_NUMBERS = 1 << 16;

  /** The node that logged the incident. Its traffic goes to the peer. */
  private static final String OBSERVER = "observer";

  private static final String PEER = "peer";
  private static final String ROUTER = "router";

  private final Incident incident;
  private final Nid struck;
  private final long end;
  private final Map<String, String> owners;
  private final List<Nid> madeUp = new ArrayList<>();

  private IncidentScenario(Incident incident, Nid struck, Map<String, String> owners) {
    this.incident = incident;
    this.struck = struck;
    this.owners = owners;
    long lasted = incident.span().isKnown() ? incident.span().last() - incident.span().first() : 0;
    end = START + Math.min(LONGEST, Math.max(SHORTEST, lasted / Time.SECOND));
  }

  /** It throws {@link IllegalArgumentException}, with the reason, if no scenario can have it. */
  public static Scenario of(
      Incident incident, Map<String, String> owners, @Nullable Release release) {
    String nid = incident.nid();
    if (nid == null) {
      throw new IllegalArgumentException("it names no NID");
    }
    IncidentScenario writer = new IncidentScenario(incident, Nid.parse(nid), owners);
    Release logged = release == null ? Release.DEFAULT : release;
    ScenarioFile file = ScenarioFile.empty().edit(draft -> writer.write(draft, logged));
    List<Driver> drivers =
        file.nodes().values().stream()
            .flatMap(node -> NidList.allOf(node.nids()).stream())
            .map(each -> Drivers.of(each.net()))
            .toList();
    for (Driver driver : drivers) {
      if (!driver.isModelledAt(Terms.modelled(logged))) {
        throw new IllegalArgumentException(driver.name() + " is not modelled at " + logged);
      }
    }
    return Scenario.of(file.toDocument(Origin.named("scenario.yaml")));
  }

  /** The user's own site, with one fault that could lie behind the incident. */
  public static Scenario within(
      Scenario site, Incident incident, InterfaceId struck, @Nullable Release release) {
    Nid nid = site.nodes().directory().nidOf(struck);
    Timing span =
        Timing.between(
            When.at(START * Time.SECOND),
            When.at(new IncidentScenario(incident, nid, Map.of()).end * Time.SECOND));
    Fault fault =
        switch (incident.cause()) {
          case LOCAL_LINK_DOWN, EVICTION -> LinkDown.of(nid, span);
          case ROUTER_DOWN, PEER_UNREACHABLE, RESPONSE_TIMEOUT ->
              new PowerOff(List.of(site.nodes().name(struck.node())), null, span);
          default -> throw noFaultFor(incident);
        };
    return site.with(release == null ? Overrides.NONE : Overrides.release(release))
        .edit(
            draft -> {
              draft.name = "incident";
              draft.description =
                  "Written by lnetlab diagnose: "
                      + incident.message()
                      + ". The site is yours, and the fault is a guess.";
              draft.chaos = null;
              draft.expect = null;
              draft.faults.clear();
              draft.faults.add(fault);
            });
  }

  private static IllegalArgumentException noFaultFor(Incident incident) {
    return new IllegalArgumentException("no fault stands for " + Names.of(incident.cause()));
  }

  private void write(ScenarioFile.Draft draft, Release release) {
    When from = When.at(START * Time.SECOND);
    When until = When.at(end * Time.SECOND);
    Timing span = Timing.between(from, until);
    switch (incident.cause()) {
      case LOCAL_LINK_DOWN -> {
        addPair(draft, struck, neighbour(struck.net()));
        draft.faults.add(LinkDown.of(struck, span));
      }
      case ROUTER_DOWN -> {
        addRouted(draft);
        draft.faults.add(new PowerOff(List.of(ROUTER), null, span));
      }
      case PEER_UNREACHABLE -> {
        addPair(draft, observer(), struck);
        draft.faults.add(new PowerOff(List.of(PEER), null, span));
      }
      case RESPONSE_TIMEOUT -> {
        // The peer stays connected, and answers nothing.
        addPair(draft, observer(), struck);
        String drop =
            "lctl net_drop_add -s *@%s -d *@%s -r 1".formatted(struck.net(), struck.net());
        draft.commands.add(new CommandEntry(null, from, List.of(PEER), drop));
        draft.commands.add(new CommandEntry(null, until, List.of(PEER), "lctl net_drop_del -a"));
      }
      case EVICTION -> {
        addPair(draft, struck, neighbour(struck.net()));
        draft.faults.add(LinkDown.of(struck, span));
      }
      default -> throw noFaultFor(incident);
    }
    draft.name = "incident";
    draft.description =
        "Written by lnetlab diagnose: %s. The log gives the NID %s. The settings are the defaults. These are made up: the fault, the workload%s."
            .formatted(
                incident.message(),
                struck,
                madeUp.stream().map(nid -> ", " + nid).collect(Collectors.joining()));
    draft.driver = DriverSpec.of(release, null);
    OperationSpec puts =
        OperationSpec.steadyPuts(
            null,
            OBSERVER,
            PEER,
            Sizes.of(incident.cause() == Cause.RESPONSE_TIMEOUT ? 512 : Header.MAX_SIZE),
            (int) (end / SECONDS_BETWEEN_OPERATIONS + 5),
            SECONDS_BETWEEN_OPERATIONS * Time.SECOND);
    draft.workload.add(
        incident.cause() != Cause.EVICTION
            ? puts
            : new OperationSpec(
                null,
                null,
                OpKind.WRITE,
                puts.from(),
                puts.to(),
                null,
                puts.repetition(),
                Forms.empty(OperationSpec.Addressing.class),
                OperationSpec.FileIo.NONE));
  }

  private static void addPair(ScenarioFile.Draft draft, Nid observer, Nid peer) {
    draft.nodes.put(OBSERVER, NodeSpec.of(List.of(observer), List.of(), false));
    draft.nodes.put(PEER, NodeSpec.of(List.of(peer), List.of(), false));
  }

  private void addRouted(ScenarioFile.Draft draft) {
    Net far = farNet(struck.net());
    Nid farSide = neighbour(far);
    draft.nodes.put(OBSERVER, behind(struck, observer(), far));
    draft.nodes.put(ROUTER, NodeSpec.of(List.of(struck, farSide), List.of(), true));
    draft.nodes.put(PEER, behind(farSide, neighbour(far), struck.net()));
  }

  private static NodeSpec behind(Nid gateway, Nid own, Net remote) {
    return NodeSpec.of(
        List.of(own),
        List.of(new NodeSpec.RouteSpec(remote, List.of(gateway.toString()), 1, null)),
        false);
  }

  /**
   * A net that was lost with the router, and a modelled one if there is any. Nodes on its other
   * side know it by its primary NID too, so the net of that NID can be among the lost.
   */
  private Net farNet(Net near) {
    return incident.farNets().stream()
        .map(Net::parse)
        .filter(net -> !net.equals(near))
        .min(Comparator.comparing(net -> !isModelled(net)))
        .orElseGet(() -> Net.parse(near.type() + (near.number() + 1) % NET_NUMBERS));
  }

  private static boolean isModelled(Net net) {
    return Drivers.all().stream().anyMatch(driver -> driver.netType().equals(net.type()));
  }

  /** The NID of a witness on the net in question, if the logs show one. */
  private Nid observer() {
    return owners.entrySet().stream()
        .filter(owner -> incident.nodes().contains(owner.getValue()))
        .sorted(
            Comparator.comparingInt(
                    (Map.Entry<String, String> owner) -> incident.nodes().indexOf(owner.getValue()))
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .filter(nid -> nid.endsWith("@" + struck.net()) && !nid.equals(incident.nid()))
        .findFirst()
        .map(Nid::parse)
        .orElseGet(() -> neighbour(struck.net()));
  }

  private Nid neighbour(Net net) {
    long subnet =
        Nid.isNumbered(net) ? 0 : net.equals(struck.net()) ? struck.address() & ~255L : 10L << 24;
    long host = madeUp.size() + 1L;
    Nid nid = new Nid(net, subnet + host + (subnet + host == struck.address() ? 100 : 0));
    madeUp.add(nid);
    return nid;
  }
}
