package lnetlab.lnet;

import java.util.Locale;
import lnetlab.release.Change;
import lnetlab.release.Release;

/** LNet's module parameters. {@code toString} is the real name. Times are whole seconds. */
public enum Parameter {
  LNET_TRANSACTION_TIMEOUT(150, 1, 86_400),
  LNET_RETRY_COUNT(2, 0, 1_000),
  LNET_HEALTH_SENSITIVITY(100, 0, 1_000),
  LNET_RECOVERY_LIMIT(0, 0, Integer.MAX_VALUE),
  LNET_MAX_RECOVERY_PING_INTERVAL(900, 1, 86_400),
  LNET_RESPONSE_TRACKING(3, 0, 3),
  LNET_PEER_DISCOVERY_DISABLED(0, 0, 1),
  LNET_DROP_ASYM_ROUTE(0, 0, 1),
  CHECK_ROUTERS_BEFORE_USE(0, 0, 1),
  AVOID_ASYM_ROUTER_FAILURE(1, 0, 1),
  AUTO_DOWN(1, 0, 1),
  LOCK_PRIM_NID(1, 0, 1),
  ALIVE_ROUTER_CHECK_INTERVAL(60, 0, 86_400),
  ROUTER_PING_TIMEOUT(50, 1, 86_400),
  /**
   * The share of full health below which a peer's interface is dead, where health counts for that.
   */
  ROUTER_SENSITIVITY_PERCENTAGE(100, 0, 100),
  TINY_ROUTER_BUFFERS(2_048, 1, 1 << 20),
  SMALL_ROUTER_BUFFERS(16_384, 1, 1 << 20),
  LARGE_ROUTER_BUFFERS(1_024, 1, 1 << 20),

  // These two belong to each driver's module, but only LNet reads them.
  PEER_TIMEOUT(180, 0, 86_400),
  /** With 0, it is the driver's peer credits. */
  PEER_BUFFER_CREDITS(0, 0, 32_768);

  /** A value that a scenario gives. */
  public record Setting(Parameter parameter, int value) {}

  private final int usual;
  private final int least;
  private final int most;

  Parameter(int usual, int least, int most) {
    this.usual = usual;
    this.least = least;
    this.most = most;
  }

  public boolean existsIn(Release release) {
    return switch (this) {
      case LNET_MAX_RECOVERY_PING_INTERVAL -> Change.MAX_PING_INTERVAL.isIn(release);
      case LOCK_PRIM_NID -> Change.LOCKED_PRIMARY_NID.isIn(release);
      default -> true;
    };
  }

  public int defaultIn(Release release) {
    return this == LNET_TRANSACTION_TIMEOUT && !Change.LONGER_TRANSACTION_TIMEOUT.isIn(release)
        ? 50
        : usual;
  }

  public int least() {
    return least;
  }

  public int most() {
    return most;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
