package lnetlab.lnet;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.state.NotHashed;
import lnetlab.core.time.Time;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * The present values of LNet's parameters.
 *
 * @param changes how they came to differ from those at boot
 */
public record Settings(
    @NotHashed("they follow from the plan and the changes") int[] values,
    List<Parameter.Setting> changes) {
  public static Settings atBoot(Release release, @Nullable SitePlan site) {
    int[] values =
        Stream.of(Parameter.values()).mapToInt(each -> each.defaultIn(release)).toArray();
    if (site != null) {
      site.settings().stream()
          .filter(setting -> setting.parameter().existsIn(release))
          .forEach(setting -> values[setting.parameter().ordinal()] = setting.value());
    }
    return new Settings(consistent(values), List.of());
  }

  private static int[] consistent(int[] values) {
    if (values[Parameter.LNET_HEALTH_SENSITIVITY.ordinal()] == 0) {
      values[Parameter.LNET_RETRY_COUNT.ordinal()] = 0;
    }
    return values;
  }

  Settings with(Parameter parameter, int value) {
    int[] changed = values.clone();
    changed[parameter.ordinal()] = value;
    return new Settings(
        consistent(changed),
        Stream.concat(changes.stream(), Stream.of(new Parameter.Setting(parameter, value)))
            .toList());
  }

  public int get(Parameter parameter) {
    return values[parameter.ordinal()];
  }

  public boolean isOn(Parameter parameter) {
    return get(parameter) > 0;
  }

  /** A parameter in seconds, as a span of virtual time. */
  public long span(Parameter parameter) {
    return get(parameter) * Time.SECOND;
  }

  /** The seconds that a driver gets for one attempt, if it has no timeout of its own. */
  public int derivedLndTimeout() {
    return Math.max(
        1, (get(Parameter.LNET_TRANSACTION_TIMEOUT) - 1) / (get(Parameter.LNET_RETRY_COUNT) + 1));
  }

  /** How long a router waits for a ping on a net, and before it tells of a change in routing. */
  long routerPatience() {
    return span(Parameter.ALIVE_ROUTER_CHECK_INTERVAL) + span(Parameter.ROUTER_PING_TIMEOUT);
  }
}
