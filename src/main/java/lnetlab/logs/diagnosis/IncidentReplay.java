package lnetlab.logs.diagnosis;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.LogMessage;
import lnetlab.logs.MessageReader;
import lnetlab.logs.dk.DkLines;
import lnetlab.logs.incident.Cause;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.Sightings;
import lnetlab.scenario.Scenario;

/** Runs the scenario of an incident, and sees whether its logs tell the same. */
final class IncidentReplay {
  /** Past this, a large site's debug lines are left out. */
  private static final int MOST_CHARACTERS = 10_000_000;

  private IncidentReplay() {}

  static Reproduction of(Scenario scenario, Incident incident, Set<String> routers) {
    boolean same =
        incidentsOf(scenario, routers).stream()
            .limit(incident.cause() == Cause.EVICTION ? Long.MAX_VALUE : 1)
            .anyMatch(
                each ->
                    each.cause() == incident.cause()
                        && incident.nid() != null
                        && incident.nid().equals(each.nid()));
    return new Reproduction(
        scenario.file(),
        same,
        null,
        "The scenario is a guess at incident 1, on "
            + scenario.builds().get(0).release()
            + ", to try settings on. "
            + (same
                ? "It gives like lines, which proves nothing, since other faults do too."
                : "It does not give the same lines."),
        "run");
  }

  private static List<Incident> incidentsOf(Scenario scenario, Set<String> routers) {
    AtomicLong size = new AtomicLong();
    Map<Integer, StringBuilder> logs = new TreeMap<>();
    DkLines lines =
        new DkLines(
            scenario,
            (node, fact, text) -> {
              if (size.addAndGet(text.length()) < MOST_CHARACTERS
                  || !text.startsWith("00000200", 9)) {
                logs.computeIfAbsent(node, unused -> new StringBuilder()).append(text).append('\n');
              }
            });
    if (Sim.runWithin(Sim.stepsForVariantOf(0), scenario, List.of(lines)).isEmpty()) {
      return List.of();
    }
    Sightings sightings = new Sightings(DriverDiagnostics.allSymptoms());
    logs.forEach((node, log) -> read(scenario.nodes().name(node), log.toString(), sightings));
    return sightings.incidents(Map.of(), routers).harmful();
  }

  private static void read(String name, String log, Sightings sightings) {
    try {
      MessageReader reader =
          new MessageReader(name, new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)));
      for (LogMessage message = reader.next(); message != null; message = reader.next()) {
        sightings.take(message);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }
}
