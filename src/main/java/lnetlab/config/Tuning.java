package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Settings;
import lnetlab.lnet.SitePlan;
import lnetlab.release.Release;

/**
 * The timeouts and credits that each node runs with. A made-up node has the parameters that most
 * imported ones have, and on each net the driver's settings of the first imported node there.
 */
final class Tuning {
  private final ImportedSite site;
  final NodeReleases releases;
  private final Set<Parameter> atTop = EnumSet.noneOf(Parameter.class);
  private final Map<Parameter, Integer> common = new EnumMap<>(Parameter.class);

  Tuning(ImportedSite site, NodeReleases releases) {
    this.site = site;
    this.releases = releases;
    Release release = releases.common();
    for (Parameter parameter : Parameter.values()) {
      List<Integer> values = site.imported().stream().map(node -> get(node, parameter)).toList();
      int usual =
          values.stream()
              .distinct()
              .max(Comparator.comparing(value -> Collections.frequency(values, value)))
              .orElseThrow();
      common.put(parameter, isShared(parameter) ? usual : parameter.defaultIn(release));
    }
    // The commonest values may come from different nodes, and be refused together.
    if (common(Parameter.LNET_HEALTH_SENSITIVITY) == 0
        || common(Parameter.LNET_RETRY_COUNT) >= common(Parameter.LNET_TRANSACTION_TIMEOUT)) {
      common.put(Parameter.LNET_RETRY_COUNT, 0);
    }
    for (Parameter each : Parameter.values()) {
      boolean wanted =
          common(each) != each.defaultIn(release)
              || (each == Parameter.LNET_TRANSACTION_TIMEOUT && isGiven(each));
      if (wanted && site.imported().stream().allMatch(node -> each.existsIn(release(node)))) {
        atTop.add(each);
      }
    }
  }

  /** What only a router reads stays with each router. */
  static boolean isShared(Parameter parameter) {
    return !NodeConfig.isPool(parameter) && ofNet(parameter).isEmpty();
  }

  Release release(SiteNode node) {
    return releases.of(node.config);
  }

  /**
   * Whether it stands at the top of the scenario, where one {@code --set} changes it on every node.
   */
  boolean isAtTop(Parameter parameter) {
    return atTop.contains(parameter);
  }

  /** What the node has if its entry says nothing. */
  int inherited(SiteNode node, Parameter parameter) {
    return isAtTop(parameter) ? common(parameter) : parameter.defaultIn(release(node));
  }

  int common(Parameter parameter) {
    return requireNonNull(common.get(parameter));
  }

  /** Whether a file gives the parameter a value. */
  private boolean isGiven(Parameter parameter) {
    return site.imported().stream()
        .anyMatch(node -> requireNonNull(node.config).parameters.containsKey(parameter));
  }

  /** The model has one {@code peer_timeout} and one {@code peer_buffer_credits} for a node. */
  static Optional<NetSetting> ofNet(Parameter parameter) {
    return switch (parameter) {
      case PEER_TIMEOUT -> Optional.of(NetSetting.PEER_TIMEOUT);
      case PEER_BUFFER_CREDITS -> Optional.of(NetSetting.PEER_BUFFER_CREDITS);
      default -> Optional.empty();
    };
  }

  int get(SiteNode node, Parameter parameter) {
    NodeConfig config = node.config;
    if (config == null) {
      return common(parameter);
    }
    return ofNet(parameter).stream()
        .flatMapToInt(
            setting ->
                node.nets().stream()
                    .flatMapToInt(
                        net -> config.get(net, setting).stream().mapToInt(NodeConfig.Given::value)))
        .max()
        .orElse(config.parameters.getOrDefault(parameter, parameter.defaultIn(release(node))));
  }

  /** What the files say, if anything. */
  Optional<Integer> given(SiteNode node, Net net, NetSetting setting) {
    SiteNode model = node.isImported() ? node : site.on(net).get(0);
    return model.config == null
        ? Optional.empty()
        : model.config.get(net, setting).map(NodeConfig.Given::value);
  }

  int get(SiteNode node, Net net, NetSetting setting) {
    int value = given(node, net, setting).orElse(usual(node, net, setting));
    if (setting == NetSetting.PEER_CREDITS) {
      return Drivers.of(net)
          .clamped(new Tunables(0, get(node, net, NetSetting.CREDITS), value))
          .peerCredits();
    }
    return setting == NetSetting.TIMEOUT && value == 0 ? derivedTimeout(node) : value;
  }

  /** What the model takes if the scenario says nothing. */
  int usual(SiteNode node, Net net, NetSetting setting) {
    Driver driver = Drivers.of(net);
    Release release = release(node);
    return switch (setting) {
      case TIMEOUT ->
          driver.derivesTimeout(release)
              ? derivedTimeout(node)
              : driver.defaults(release).timeoutSeconds();
      case CREDITS -> driver.defaults(release).credits();
      case PEER_CREDITS -> driver.defaults(release).peerCredits();
      case PEER_TIMEOUT -> Parameter.PEER_TIMEOUT.defaultIn(release);
      case PEER_BUFFER_CREDITS, PEER_CREDITS_HIW, CONCURRENT_SENDS -> 0;
      case SERVICE -> 987;
      case ACCEPT_PORT -> 988;
      case RETRY_COUNT -> driver.defaults(release).tries() - 1;
    };
  }

  private int derivedTimeout(SiteNode node) {
    List<Parameter.Setting> settings =
        Stream.of(Parameter.values())
            .map(each -> new Parameter.Setting(each, get(node, each)))
            .toList();
    return Settings.atBoot(release(node), new SitePlan(settings, List.of(), List.of(), false))
        .derivedLndTimeout();
  }
}
