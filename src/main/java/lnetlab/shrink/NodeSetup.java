package lnetlab.shrink;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.Devices;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Settings;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Release;
import lnetlab.scenario.plan.Command;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.When;

/** The lines that give a real node the configuration that a node of a scenario boots with. */
public record NodeSetup(NodePlan plan) {
  /** It is the start of the id of each command that sets a node up. */
  private static final String ID = "set-up-";

  /** The nearest that a real node comes to one with a single {@code nid}. */
  private static final List<Parameter.Setting> PLAIN =
      List.of(
          new Parameter.Setting(Parameter.LNET_PEER_DISCOVERY_DISABLED, 1),
          new Parameter.Setting(Parameter.LNET_RETRY_COUNT, 0),
          new Parameter.Setting(Parameter.LNET_HEALTH_SENSITIVITY, 0));

  private static final Map<Parameter, String> FLAGS_OF_NETS =
      Map.of(
          Parameter.PEER_TIMEOUT,
          " --peer-timeout ",
          Parameter.PEER_BUFFER_CREDITS,
          " --peer-buffer-credits ");

  public static boolean isPartOfOne(Command command) {
    return command.id().startsWith(ID);
  }

  /** How long after its set-up a router forwards, and every node has checked it. */
  long leadTime() {
    SitePlan site = plan.site();
    if (site == null || (site.routes().isEmpty() && !site.forwarding())) {
      return 0;
    }
    Settings settings = Settings.atBoot(release(), site);
    long round = Math.max(Time.SECOND, settings.span(Parameter.ALIVE_ROUTER_CHECK_INTERVAL));
    return (3 + settings.span(Parameter.ROUTER_PING_TIMEOUT) / round) * round;
  }

  /** A modelled node is up when it boots, so these first undo that. */
  List<CommandEntry> commandsFor(String node) {
    List<String> lines =
        Stream.concat(Stream.of("lnetctl lnet unconfigure"), lnetctlLines().stream()).toList();
    return IntStream.range(0, lines.size())
        .mapToObj(
            i ->
                new CommandEntry(
                    ID + plan.node() + "-" + i, When.at(0), List.of(node), lines.get(i)))
        .toList();
  }

  public List<String> modprobeLines() {
    String ofLnet =
        settings().entrySet().stream()
            .filter(
                each ->
                    !FLAGS_OF_NETS.containsKey(each.getKey()) && each.getKey().existsIn(release()))
            .map(each -> " " + each.getKey() + "=" + each.getValue())
            .collect(Collectors.joining());
    Map<String, String> byModule = new LinkedHashMap<>(Map.of("lnet", ofLnet));
    for (Nid nid : plan.nids()) {
      Driver driver = Drivers.of(nid.net());
      Tunables given = givenOn(nid.net());
      byModule.putIfAbsent(
          driver.module(),
          unlessZero(" " + driver.timeoutParameter() + "=", given.timeoutSeconds())
              + (given.tries() == 0 ? "" : " retry_count=" + (given.tries() - 1)));
    }
    return byModule.entrySet().stream()
        .map(each -> "modprobe " + each.getKey() + each.getValue())
        .toList();
  }

  public List<String> lnetctlLines() {
    List<String> lines = new ArrayList<>(List.of("lnetctl lnet configure"));
    for (Nid nid : plan.nids()) {
      Tunables given = givenOn(nid.net());
      lines.add(
          "lnetctl net add --net "
              + nid.net()
              + " --if "
              + Devices.nameOf(nid, plan.nids())
              + unlessZero(" --credits ", given.credits())
              + unlessZero(" --peer-credits ", given.peerCredits())
              + settings().entrySet().stream()
                  .filter(each -> FLAGS_OF_NETS.containsKey(each.getKey()))
                  .map(each -> FLAGS_OF_NETS.get(each.getKey()) + each.getValue())
                  .collect(Collectors.joining()));
    }
    SitePlan site = plan.site();
    if (site != null) {
      for (SitePlan.Route route : site.routes()) {
        lines.add(
            "lnetctl route add --net "
                + route.net()
                + " --gateway "
                + route.gateway()
                + (route.hops() == SitePlan.HOPS_UNSET ? "" : " --hop " + route.hops())
                + unlessZero(" --priority ", route.priority()));
      }
      if (site.forwarding()) {
        lines.add("lnetctl set routing 1");
      }
    }
    return lines;
  }

  private Map<Parameter, Integer> settings() {
    Map<Parameter, Integer> last = new EnumMap<>(Parameter.class);
    SitePlan site = plan.site();
    (site == null ? PLAIN : site.settings())
        .forEach(each -> last.put(each.parameter(), each.value()));
    return last;
  }

  private Tunables givenOn(Net net) {
    SitePlan site = plan.site();
    return (site == null ? Tunables.UNSET : site.tunablesOn(net))
        .orElse(plan.software().tunables());
  }

  private Release release() {
    return plan.software().build().release();
  }

  private static String unlessZero(String prefix, int value) {
    return value == 0 ? "" : prefix + value;
  }
}
