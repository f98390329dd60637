package lnetlab.lnd;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.PacketKind;
import lnetlab.release.Fix;
import lnetlab.release.Release;

/** The drivers that are registered, and what they bring between them. */
public final class Drivers {
  private static final List<Driver> ALL =
      ServiceLoader.load(Driver.class, Drivers.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private static final Map<String, Driver> GENERIC =
      Net.TYPES.stream()
          .filter(type -> !type.equals("lo"))
          .collect(Collectors.toMap(type -> type, GenericDriver::new));

  private Drivers() {}

  public static List<Driver> all() {
    return ALL;
  }

  /**
   * The driver of a net, the generic one if its own is not modelled, or an {@link
   * IllegalArgumentException} that names those there are.
   */
  public static Driver of(Net net) {
    String type = net.type();
    for (Driver driver : ALL) {
      if (driver.netType().equals(type)) {
        return driver;
      }
    }
    Driver generic = GENERIC.get(type);
    if (generic == null) {
      throw new IllegalArgumentException(
          "Lustre has no net of the type "
              + type
              + "; use "
              + ALL.stream().map(Driver::netType).collect(Collectors.joining(", ")));
    }
    return generic;
  }

  /** Oldest first. */
  public static List<Release> releases() {
    return ALL.stream().flatMap(driver -> driver.releases().stream()).distinct().sorted().toList();
  }

  public static List<PacketKind> packets() {
    return Stream.concat(gather(Driver::packets).stream(), Stream.of(GenericDriver.Whole.MESSAGE))
        .toList();
  }

  public static List<PreemptPoint> preemptPoints() {
    return gather(Driver::preemptPoints);
  }

  public static List<FailPoint> failPoints() {
    return gather(Driver::failPoints);
  }

  public static List<Fix> fixes() {
    return gather(Driver::fixes);
  }

  private static <T> List<T> gather(Function<Driver, List<? extends T>> part) {
    return ALL.stream().<T>flatMap(driver -> part.apply(driver).stream()).toList();
  }

  /** The first of {@link #releases} that has a fix or, if it came after them all, its first tag. */
  public static Optional<Release> firstWith(Fix fix) {
    return releases().stream()
        .filter(fix::isIn)
        .findFirst()
        .or(() -> Optional.ofNullable(fix.origin().firstTag()));
  }
}
