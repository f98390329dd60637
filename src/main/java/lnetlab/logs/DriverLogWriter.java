package lnetlab.logs;

import java.util.List;
import java.util.ServiceLoader;
import lnetlab.lnd.Driver;

/** Spells one driver's facts. It is registered by its name in {@code META-INF/services}. */
public interface DriverLogWriter {
  List<DriverLogWriter> REGISTERED =
      ServiceLoader.load(DriverLogWriter.class, DriverLogWriter.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** The driver's name. */
  String driver();

  /** The log of one interface, in one boot. */
  DriverLog log(DriverLog.Source source);

  /** A driver with no writer logs nothing. */
  static DriverLog of(Driver driver, DriverLog.Source source) {
    return REGISTERED.stream()
        .filter(writer -> writer.driver().equals(driver.name()))
        .findFirst()
        .map(writer -> writer.log(source))
        .orElse((fact, out) -> {});
  }
}
