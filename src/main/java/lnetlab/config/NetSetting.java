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
  RETRY_COUNT(0, DriverSpec.MAX_RETRY_COUNT);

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
}
