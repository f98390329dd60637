package lnetlab.app.lnetctl;

import java.util.Locale;

/** What {@code lnetctl set} can change. {@code toString} is the word that it takes. */
public enum Tunable {
  TINY_BUFFERS(1 << 20),
  SMALL_BUFFERS(1 << 20),
  LARGE_BUFFERS(1 << 20),
  ROUTING(1),
  NUMA_RANGE(Integer.MAX_VALUE),
  MAX_INTERFACES(Integer.MAX_VALUE),
  DISCOVERY(Integer.MAX_VALUE),
  DROP_ASYM_ROUTE(1),
  RETRY_COUNT(1_000),
  TRANSACTION_TIMEOUT(86_400),
  HEALTH_SENSITIVITY(Integer.MAX_VALUE),
  RECOVERY_INTERVAL(Integer.MAX_VALUE),
  ROUTER_SENSITIVITY(Integer.MAX_VALUE),
  RESPONSE_TRACKING(Integer.MAX_VALUE),
  RECOVERY_LIMIT(Integer.MAX_VALUE),
  MAX_RECOVERY_PING_INTERVAL(86_400);

  private final int most;

  Tunable(int most) {
    this.most = most;
  }

  /** Reads a value. LNet may still refuse it when the command runs. */
  int read(String text) {
    return (int) Flags.number(text, 0, most);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
