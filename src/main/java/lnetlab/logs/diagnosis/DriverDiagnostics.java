package lnetlab.logs.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import lnetlab.logs.incident.Symptom;

/**
 * What {@code diagnose} knows of one driver. It is registered by its name in {@code
 * META-INF/services}, and keeps no state.
 */
public interface DriverDiagnostics {
  List<DriverDiagnostics> REGISTERED =
      ServiceLoader.load(DriverDiagnostics.class, DriverDiagnostics.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** What its messages mean, each by itself. */
  List<Symptom> symptoms();

  /** A new analysis, if its lines together tell more than that. */
  default Optional<DriverAnalysis> analysis(DriverAnalysis.Options options) {
    return Optional.empty();
  }

  static List<Symptom> allSymptoms() {
    return REGISTERED.stream().flatMap(driver -> driver.symptoms().stream()).toList();
  }
}
