package lnetlab.config;

import java.util.Locale;
import lnetlab.lnet.Parameter;
import lnetlab.scenario.spec.DriverSpec;

/** What a driver's module sets for all its nets, and lnetctl for one. */
enum NetSetting {
  /** With 0, it follows LNet's parameters. */
  TIMEOUT(0, Parameter.LNET_TRANSACTION_TIMEOUT.most()),
  CREDITS(1, DriverSpec.MAX_CREDITS),
  PEER_CREDITS(1, DriverSpec.MAX_CREDITS),
  PEER_TIMEOUT(0, Parameter.PEER_TIMEOUT.most()),
  PEER_BUFFER_CREDITS(1, Parameter.PEER_BUFFER_CREDITS.most()),
  /** Only o2iblnd has it. */
  RETRY_COUNT(0, DriverSpec.MAX_RETRY_COUNT),

  // The model lacks these. They are only checked.
  PEER_CREDITS_HIW(1, Integer.MAX_VALUE),
  CONCURRENT_SENDS(1, Integer.MAX_VALUE),
  /** o2iblnd's port. */
  SERVICE(1, Integer.MAX_VALUE),
  /** socklnd's port, which is an option of {@code lnet}. */
  ACCEPT_PORT(1, Integer.MAX_VALUE);

  /** A lower value asks for the default. */
  final int least;

  final int most;

  NetSetting(int least, int most) {
    this.least = least;
    this.most = most;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isModelled() {
    return compareTo(PEER_CREDITS_HIW) < 0;
  }
}
