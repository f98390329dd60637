package lnetlab.scenario.fault;

import java.util.function.UnaryOperator;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * A change to every fault, whatever its kind.
 *
 * @param ops is not applied to triggers, which pass through {@code times}
 */
public record Rewrite(Times times, UnaryOperator<String> ops, UnaryOperator<DriverSpec> drivers) {
  /** Gets every key that can hold a time, with null where the fault states none. */
  public interface Times {
    @Nullable When apply(TimeKey key, @Nullable When when);
  }

  public static Rewrite ofTimes(Times times) {
    return new Rewrite(times, op -> op, driver -> driver);
  }

  /** Renames operations, in triggers too. */
  public static Rewrite ofOps(UnaryOperator<String> names) {
    return new Rewrite(
        (key, when) -> when == null ? null : when.renaming(names), names, driver -> driver);
  }

  public static Rewrite ofDrivers(UnaryOperator<DriverSpec> drivers) {
    return new Rewrite((key, when) -> when, op -> op, drivers);
  }

  @Nullable String op(@Nullable String name) {
    return name == null ? null : ops.apply(name);
  }

  Timing timing(Timing timing) {
    return new Timing(
        times.apply(TimeKey.AT, timing.at()),
        times.apply(TimeKey.UNTIL, timing.until()),
        timing.every(),
        times.apply(TimeKey.STOP, timing.stop()));
  }
}
