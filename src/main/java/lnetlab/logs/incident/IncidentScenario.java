package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.BadInput;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Release;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Writes the smallest site in which an incident can happen, with the NIDs that the log names. */
public final class IncidentScenario {
  private static final long START = 30;

  /** Long enough for every default timeout to fire. */
  private static final long SHORTEST = 400;

  private static final long LONGEST = 1_800;
  private static final long SECONDS_BETWEEN_OPERATIONS = 20;
  private static final int NET_NUMBERS = 1 << 16;

  /** The node that logged the incident is the observer, and its traffic goes to the peer. */
  private static final String FORM =
      """
      name: incident
      description: >-
        Written by lnetlab diagnose: %s. The log gives the NID %s.
        The settings are the defaults. These are made up: the fault, the workload%s.
      driver: %s
      nodes: {%s}
      workload:
        - {op: put, from: observer, to: peer, ack: true, size: %s, count: %d, every: %ds}
      %s
      """;

  private static final Pattern PLACE = Pattern.compile("^scenario\\.yaml\\S* (\\S+: )?");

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
    String yaml =
        new IncidentScenario(incident, Nid.parse(nid), owners)
            .write(release == null ? Release.DEFAULT : release);
    try {
      return Scenario.of(Document.parse("scenario.yaml", yaml));
    } catch (BadInput refused) {
      // The place is in a file that the user never gets.
      throw new IllegalArgumentException(
          PLACE
              .matcher(String.valueOf(refused.getMessage()))
              .replaceAll("")
              .lines()
              .findFirst()
              .orElse(""),
          refused);
    }
  }

  private String write(Release release) {
    String span = "at: %ds, until: %ds".formatted(START, end);
    return switch (incident.cause()) {
      case LOCAL_LINK_DOWN ->
          fill(
              release,
              pair(struck, neighbour(struck.net())),
              "1MiB",
              "faults: [{kind: link-down, nid: %s, %s}]".formatted(struck, span));
      case ROUTER_DOWN ->
          fill(
              release,
              routed(),
              "1MiB",
              "faults: [{kind: power-off, node: router, %s}]".formatted(span));
      case PEER_UNREACHABLE ->
          fill(
              release,
              pair(observer(), struck),
              "1MiB",
              "faults: [{kind: power-off, node: peer, %s}]".formatted(span));
      case RESPONSE_TIMEOUT -> fill(release, pair(observer(), struck), "512B", unanswered());
      case CONFIG_MISMATCH, BAD_CHECKSUM, OTHER ->
          throw new IllegalArgumentException("no fault stands for a " + Names.of(incident.cause()));
    };
  }

  private String fill(Release release, String nodes, String size, String fault) {
    return FORM.formatted(
        incident.message(),
        struck,
        madeUp.stream().map(nid -> ", " + nid).collect(Collectors.joining()),
        release,
        nodes,
        size,
        end / SECONDS_BETWEEN_OPERATIONS + 5,
        SECONDS_BETWEEN_OPERATIONS,
        fault);
  }

  private static String pair(Nid observer, Nid peer) {
    return "observer: {nids: [%s]}, peer: {nids: [%s]}".formatted(observer, peer);
  }

  private String routed() {
    Net near = struck.net();
    Net far = farNet(near);
    Nid farSide = neighbour(far);
    return """
        observer: {nids: [%s], routes: [{net: %s, gateway: %s, hops: 1}]},
          router: {nids: [%s, %s], forwarding: true},
          peer: {nids: [%s], routes: [{net: %s, gateway: %s, hops: 1}]}"""
        .formatted(observer(), far, struck, struck, farSide, neighbour(far), near, farSide);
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

  /** The peer stays connected, and answers nothing. */
  private String unanswered() {
    return """
        commands:
          - {at: %ds, node: peer, run: 'lctl net_drop_add -s *@%s -d *@%s -r 1'}
          - {at: %ds, node: peer, run: lctl net_drop_del -a}"""
        .formatted(START, struck.net(), struck.net(), end);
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
