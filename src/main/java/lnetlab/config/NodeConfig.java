package lnetlab.config;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** What the files of a node say, before anything is checked against other nodes or made up. */
final class NodeConfig {
  static final int MOST_ROUTES = 10_000;
  static final int MOST_INTERFACES = 10_000;

  /**
   * An interface.
   *
   * @param device such as {@code ib0}, or empty if it has no name
   */
  record Ni(Line line, Net net, String device, @Nullable Nid nid) {}

  /** A rule of {@code ip2nets}. One with no ranges applies to every host. */
  record NetRule(Line line, List<Ni> interfaces, List<IpRange> ranges, boolean ofModule) {}

  /**
   * @param ofModule whether it is from the {@code routes} option, which a whole site may share
   */
  record Route(Line line, SitePlan.Route plan, boolean ofModule) {}

  /**
   * @param nids the primary first
   * @param configured false if the node only discovered it
   */
  record Peer(Line line, List<Nid> nids, boolean multiRail, boolean configured) {}

  record Given(int value, Line line) {}

  final List<String> files = new ArrayList<>();

  /** Those of lnetctl's YAML. */
  final List<Ni> interfaces = new ArrayList<>();

  /** Those of the {@code networks} option. */
  final List<Ni> networks = new ArrayList<>();

  final List<NetRule> rules = new ArrayList<>();
  final List<Route> routes = new ArrayList<>();
  final List<Peer> peers = new ArrayList<>();

  /** Its selection policies, as lines of {@code lnetctl udsp add}. */
  final List<String> policies = new ArrayList<>();

  final Map<Parameter, Integer> parameters = new EnumMap<>(Parameter.class);
  final Map<Parameter, Line> lines = new EnumMap<>(Parameter.class);
  final ReleaseSigns signs = new ReleaseSigns();

  /**
   * The files in which a running node lists all its nets, and those in which it lists all its
   * routes too.
   */
  final Set<String> listingNets = new HashSet<>();

  final Set<String> exports = new HashSet<>();
  final FileTuning fileIo = new FileTuning();
  @Nullable Boolean forwarding;

  /** Whether a file said anything of LNet, even if the model lacks it. */
  boolean speaksOfLnet;

  private final Map<String, Map<NetSetting, Given>> byDriver = new HashMap<>();
  private final Map<Net, Map<NetSetting, Given>> byNet = new HashMap<>();

  /** The routes that the files ask for, whether or not the model can have them. */
  private long routesAskedFor;

  private int interfacesAskedFor;

  void countRoutes(long more) {
    routesAskedFor += more;
    if (routesAskedFor > MOST_ROUTES) {
      throw new IllegalArgumentException(
          "this passes the limit of " + Names.count(MOST_ROUTES, "route") + " on a node");
    }
  }

  Ni ni(Line line, Net net, String device, @Nullable Nid nid) {
    if (++interfacesAskedFor > MOST_INTERFACES) {
      throw line.refusal(
          "this passes the limit of "
              + Names.count(MOST_INTERFACES, "interface")
              + " in a node's files");
    }
    return new Ni(line, net, device, nid);
  }

  /**
   * Takes a value as LNet does: a flag is on if it is not 0, and some values ask for the default.
   */
  void set(Line line, Parameter parameter, String name, int value) {
    lines.put(parameter, line);
    if (parameter.most() == 1) {
      parameters.put(parameter, value == 0 ? 0 : 1);
    } else if (parameter == Parameter.ALIVE_ROUTER_CHECK_INTERVAL && value < 0) {
      parameters.put(parameter, 0);
    } else if (value > 0 || !isPool(parameter)) {
      parameters.put(parameter, Values.within(name, value, parameter.least(), parameter.most()));
    }
  }

  static boolean isPool(Parameter parameter) {
    return parameter == Parameter.TINY_ROUTER_BUFFERS
        || parameter == Parameter.SMALL_ROUTER_BUFFERS
        || parameter == Parameter.LARGE_ROUTER_BUFFERS;
  }

  void setForDriver(String driver, NetSetting setting, Given value) {
    put(
        byDriver.computeIfAbsent(driver, unused -> new EnumMap<>(NetSetting.class)),
        setting,
        value);
  }

  /** A net keeps the settings of its first interface. It is false if this value differs. */
  boolean setForNet(Net net, NetSetting setting, Given value) {
    Map<NetSetting, Given> settings =
        byNet.computeIfAbsent(net, unused -> new EnumMap<>(NetSetting.class));
    Given earlier = settings.get(setting);
    if (earlier == null) {
      put(settings, setting, value);
    }
    return earlier == null || earlier.value == value.value || value.value < setting.least;
  }

  private static void put(Map<NetSetting, Given> settings, NetSetting setting, Given given) {
    if (given.value >= setting.least) {
      Values.within(setting.toString(), given.value, setting.least, setting.most);
      settings.put(setting, given);
    }
  }

  /** The net's own value, or else that of its driver's module. */
  Optional<Given> get(Net net, NetSetting setting) {
    return Stream.of(byNet.get(net), byDriver.get(Drivers.of(net).name()))
        .flatMap(settings -> Stream.ofNullable(settings == null ? null : settings.get(setting)))
        .findFirst();
  }

  /** The NIDs of other nodes that it names. */
  Stream<Nid> others() {
    return Stream.concat(
        routes.stream().map(route -> route.plan().gateway()),
        peers.stream().flatMap(peer -> peer.nids().stream()));
  }

  /** An export lists all that a node has, however it was started. */
  void keepWhatExportsShow(Notes notes) {
    String why = "the node's export shows what it has";
    if (!listingNets.isEmpty()) {
      dropModuleNets(notes, why);
      drop(
          interfaces,
          ni -> !listingNets.contains(ni.line.file()),
          Ni::line,
          "its nets",
          why,
          notes);
      drop(rules, rule -> true, NetRule::line, "its nets", why, notes);
    }
    if (!exports.isEmpty()) {
      drop(
          routes,
          route -> route.ofModule || !exports.contains(route.line.file()),
          Route::line,
          "its routes",
          why,
          notes);
    }
  }

  void dropModuleNets(Notes notes, String why) {
    drop(networks, ni -> true, Ni::line, "lnet networks", why, notes);
    drop(rules, NetRule::ofModule, NetRule::line, "lnet ip2nets", why, notes);
  }

  static <T> void drop(
      List<T> items,
      Predicate<T> which,
      Function<T, Line> line,
      String what,
      String why,
      Notes notes) {
    items.stream().filter(which).forEach(item -> notes.ignore(line.apply(item), what, why));
    items.removeIf(which);
  }

  /** Takes back what LNet would refuse, which leaves the defaults in force. */
  void dropRefused(Release release, Notes notes) {
    for (Parameter each : Parameter.values()) {
      if (!each.existsIn(release) && parameters.remove(each) != null) {
        notes.warn(lines.get(each), "%s lacks %s, and ignores it".formatted(release, each));
      }
    }
    Parameter timeout = Parameter.LNET_TRANSACTION_TIMEOUT;
    Parameter count = Parameter.LNET_RETRY_COUNT;
    if (Objects.equals(parameters.get(Parameter.LNET_HEALTH_SENSITIVITY), 0)) {
      if (parameters.getOrDefault(count, 0) > 0) {
        notes.warn(
            lines.get(count),
            "with lnet_health_sensitivity 0 a node resends nothing, whatever lnet_retry_count says");
      }
      parameters.put(count, 0);
    }
    for (Parameter refused : List.of(timeout, count)) {
      int seconds = parameters.getOrDefault(timeout, timeout.defaultIn(release));
      int resends = parameters.getOrDefault(count, count.defaultIn(release));
      if (seconds <= resends && parameters.remove(refused) != null) {
        notes.warn(
            lines.get(refused),
            "%s is %d and %s is %d, but LNet refuses a timeout that is not above the count, so %s keeps its default"
                .formatted(timeout, seconds, count, resends, refused));
      }
    }
  }
}
