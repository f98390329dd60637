package lnetlab.host;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Fix;
import lnetlab.lnet.LnetFix;

/** Every fix that can be switched, wherever it lies. */
public final class Fixes {
  private Fixes() {}

  public static List<Fix> all() {
    return Stream.concat(Drivers.fixes().stream(), Stream.of(LnetFix.values())).toList();
  }

  /** Those that can make a difference to a node. */
  public static Stream<Fix> of(NodePlan plan) {
    return Stream.concat(
        plan.drivers().stream().flatMap(driver -> driver.fixes().stream()),
        Stream.of(LnetFix.values()).filter(fix -> plan.site() != null));
  }
}
