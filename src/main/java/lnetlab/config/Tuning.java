package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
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
  private final Release release;
  private final Map<Parameter, Integer> common = new EnumMap<>(Parameter.class);

  Tuning(ImportedSite site, Release release) {
    this.site = site;
    this.release = release;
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
  }

  /** What only a router reads stays with each router. */
  static boolean isShared(Parameter parameter) {
    return !NodeConfig.isPool(parameter) && ofNet(parameter).isEmpty();
  }

  Release release() {
    return release;
  }

  int common(Parameter parameter) {
    return requireNonNull(common.get(parameter));
  }

  /** Whether a file gives the parameter a value. */
  boolean isGiven(Parameter parameter) {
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
            setting -> node.nets().stream().flatMapToInt(net -> config.get(net, setting).stream()))
        .max()
        .orElse(config.parameters.getOrDefault(parameter, parameter.defaultIn(release)));
  }

  /** What the files say, if anything. */
  OptionalInt given(SiteNode node, Net net, NetSetting setting) {
    SiteNode model = node.isImported() ? node : site.on(net).get(0);
    return model.config == null ? OptionalInt.empty() : model.config.get(net, setting);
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
    return switch (setting) {
      case TIMEOUT ->
          driver.derivesTimeout(release)
              ? derivedTimeout(node)
              : driver.defaults(release).timeoutSeconds();
      case CREDITS -> driver.defaults(release).credits();
      case PEER_CREDITS -> driver.defaults(release).peerCredits();
      case PEER_TIMEOUT -> Parameter.PEER_TIMEOUT.defaultIn(release);
      case PEER_BUFFER_CREDITS -> 0;
      case RETRY_COUNT -> driver.defaults(release).tries() - 1;
    };
  }

  private int derivedTimeout(SiteNode node) {
    List<Parameter.Setting> settings =
        Stream.of(Parameter.values())
            .map(each -> new Parameter.Setting(each, get(node, each)))
            .toList();
    return Settings.atBoot(release, new SitePlan(settings, List.of(), List.of(), false))
        .derivedLndTimeout();
  }
}
