package lnetlab.logs.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import lnetlab.logs.incident.HostSymptoms;
import lnetlab.logs.incident.LustreSymptoms;
import lnetlab.logs.incident.Symptom;
import lnetlab.logs.lnet.LnetSymptoms;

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

  /** LNet's come first, then Lustre's, and then the drivers'. */
  static List<Symptom> allSymptoms() {
    return Stream.concat(
            Stream.of(LnetSymptoms.all(), LustreSymptoms.all(), HostSymptoms.all()),
            REGISTERED.stream().map(DriverDiagnostics::symptoms))
        .flatMap(List::stream)
        .toList();
  }
}
