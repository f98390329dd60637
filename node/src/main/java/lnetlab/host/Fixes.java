package lnetlab.host;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Fix;

/** Every fix that can be switched, wherever it lies. */
public final class Fixes {
  private Fixes() {}

  public static List<Fix> all() {
    return Drivers.fixes();
  }

  /** Those that can make a difference to a node. */
  public static Stream<Fix> of(NodePlan plan) {
    return plan.drivers().stream().flatMap(driver -> driver.fixes().stream());
  }
}
