package lnetlab.logs.diagnosis;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.engine.sim.Sim;
import lnetlab.logs.LogMessage;
import lnetlab.logs.MessageReader;
import lnetlab.logs.dk.DkLines;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.Sightings;
import lnetlab.scenario.Scenario;

/** Runs the scenario of an incident, and sees whether its logs tell the same. */
final class IncidentReplay {
  private IncidentReplay() {}

  static Reproduction of(Scenario scenario, Incident incident) {
    boolean same =
        incidentsOf(scenario).stream()
            .limit(1)
            .anyMatch(
                each ->
                    each.cause() == incident.cause()
                        && incident.nid() != null
                        && incident.nid().equals(each.nid()));
    return new Reproduction(
        scenario.file(),
        same,
        null,
        "The scenario has one fault that could lie behind incident 1, and its logs give "
            + (same ? "the same incident." : "another incident."),
        "run");
  }

  private static List<Incident> incidentsOf(Scenario scenario) {
    Map<Integer, StringBuilder> logs = new TreeMap<>();
    DkLines lines =
        new DkLines(
            scenario,
            (node, fact, text) ->
                logs.computeIfAbsent(node, unused -> new StringBuilder())
                    .append(text)
                    .append('\n'));
    if (Sim.runWithin(Sim.stepsForVariantOf(0), scenario, List.of(lines)).isEmpty()) {
      return List.of();
    }
    Sightings sightings = new Sightings(DriverDiagnostics.allSymptoms());
    logs.forEach((node, log) -> read(scenario.nodes().name(node), log.toString(), sightings));
    return sightings.incidents().listed();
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
