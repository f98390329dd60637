package lnetlab.app.lnetctl;

import lnetlab.core.address.Errno;
import lnetlab.core.state.State;
import lnetlab.lnet.Control;
import lnetlab.lnet.Forwarding;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.Settings;
import lnetlab.release.Change;

/**
 * Answers {@code lnetctl set} and {@code global show}. It keeps the values that are shown but steer
 * nothing in the model.
 */
final class Globals implements State {

  private static final int LEAST_MAX_INTERFACES = 16;

  private int numaRange;

  /** With 0, it is the release's default. */
  private int maxInterfaces;

  Answer set(Request.SetTunable set, Lnet lnet) {
    int value = set.value();
    Control control = lnet.control();
    int status =
        switch (set.tunable()) {
          case TINY_BUFFERS -> setBuffers(Parameter.TINY_ROUTER_BUFFERS, value, lnet);
          case SMALL_BUFFERS -> setBuffers(Parameter.SMALL_ROUTER_BUFFERS, value, lnet);
          case LARGE_BUFFERS -> setBuffers(Parameter.LARGE_ROUTER_BUFFERS, value, lnet);
          case ROUTING -> lnet.forwarding().setRouting(value == 1);
          case DISCOVERY -> control.set(Parameter.LNET_PEER_DISCOVERY_DISABLED, value == 0 ? 1 : 0);
          case DROP_ASYM_ROUTE -> control.set(Parameter.LNET_DROP_ASYM_ROUTE, value);
          case RETRY_COUNT -> control.set(Parameter.LNET_RETRY_COUNT, value);
          case TRANSACTION_TIMEOUT -> control.set(Parameter.LNET_TRANSACTION_TIMEOUT, value);
          case HEALTH_SENSITIVITY -> control.set(Parameter.LNET_HEALTH_SENSITIVITY, value);
          case RESPONSE_TRACKING -> control.set(Parameter.LNET_RESPONSE_TRACKING, value);
          case RECOVERY_LIMIT -> control.set(Parameter.LNET_RECOVERY_LIMIT, value);
          case MAX_RECOVERY_PING_INTERVAL ->
              control.set(Parameter.LNET_MAX_RECOVERY_PING_INTERVAL, value);
          case ROUTER_SENSITIVITY -> control.set(Parameter.ROUTER_SENSITIVITY_PERCENTAGE, value);
          case NUMA_RANGE, MAX_INTERFACES, RECOVERY_INTERVAL -> keep(set.tunable(), value);
        };
    return status == 0 ? Answer.SILENT : refusal(set.tunable(), status);
  }

  /** LNet ignores {@code recovery_interval}, and takes too few interfaces to mean the default. */
  private int keep(Tunable tunable, int value) {
    if (tunable == Tunable.NUMA_RANGE) {
      numaRange = value;
    } else if (tunable == Tunable.MAX_INTERFACES) {
      maxInterfaces = value < LEAST_MAX_INTERFACES ? 0 : value;
    }
    return 0;
  }

  /** Only a router takes a size. With 0 it is the default. */
  private static int setBuffers(Parameter pool, int value, Lnet lnet) {
    int usual = pool.defaultIn(lnet.plan().release());
    return lnet.routing() == Forwarding.Mode.DISABLED
        ? 0
        : lnet.control().set(pool, value == 0 ? usual : value);
  }

  /**
   * The tool reports any failed write to sysfs as {@code ENODATA}, and checks two values itself.
   */
  private static Answer refusal(Tunable tunable, int status) {
    String name = tunable.toString();
    return switch (tunable) {
      case ROUTING ->
          Answer.refusedClassic(
              "add", name, status, "cannot enable routing " + Errors.textOf(status));
      case RESPONSE_TRACKING ->
          Answer.refusedClassic("add", name, status, "Valid values are: 0, 1, 2, or 3");
      case MAX_RECOVERY_PING_INTERVAL ->
          Answer.refusedClassic(
              "add", "maximum recovery ping interval", status, "must be strictly positive");
      default ->
          Answer.refusedClassic(
              "add",
              name,
              Errno.ENODATA.status(),
              "cannot configure "
                  + (tunable == Tunable.ROUTER_SENSITIVITY
                      ? "router health sensitivity"
                      : name.replace('_', ' '))
                  + ": "
                  + Errors.textOf(status));
    };
  }

  Answer show(Lnet lnet) {
    Settings settings = lnet.settings();
    Keys keys =
        new Keys()
            .put("numa_range", numaRange)
            .put(
                "max_interfaces",
                maxInterfaces > 0 ? maxInterfaces : lnet.has(Change.MORE_INTERFACES) ? 4_096 : 200)
            .put("discovery", settings.isOn(Parameter.LNET_PEER_DISCOVERY_DISABLED) ? 0 : 1)
            .put("drop_asym_route", settings.get(Parameter.LNET_DROP_ASYM_ROUTE))
            .put("retry_count", settings.get(Parameter.LNET_RETRY_COUNT))
            .put("transaction_timeout", settings.get(Parameter.LNET_TRANSACTION_TIMEOUT))
            .put("health_sensitivity", settings.get(Parameter.LNET_HEALTH_SENSITIVITY))
            .put("recovery_interval", 1)
            .put("router_sensitivity", settings.get(Parameter.ROUTER_SENSITIVITY_PERCENTAGE))
            .put("lnd_timeout", settings.derivedLndTimeout())
            .put("response_tracking", settings.get(Parameter.LNET_RESPONSE_TRACKING))
            .put("recovery_limit", settings.get(Parameter.LNET_RECOVERY_LIMIT));
    if (lnet.has(Change.MAX_PING_INTERVAL)) {
      keys.put(
          "max_recovery_ping_interval", settings.get(Parameter.LNET_MAX_RECOVERY_PING_INTERVAL));
    }
    return Answer.of(Layout.CLASSIC, new Keys().put("global", keys));
  }
}
