package lnetlab.testing;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.dk.DkLines;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;

/** A run, with the logs that {@code --dk} would write, by node. */
public record Diagnosed(Result result, Map<String, String> logs) {
  public static Diagnosed run(Scenario scenario) {
    Map<String, StringBuilder> written = new TreeMap<>();
    DkLines lines =
        new DkLines(
            scenario,
            (node, fact, text) ->
                written
                    .computeIfAbsent(scenario.nodes().name(node), unused -> new StringBuilder())
                    .append(text)
                    .append('\n'));
    Result result = Sim.run(scenario, List.of(lines), Progress.NONE).result();
    Map<String, String> logs = new TreeMap<>();
    written.forEach((node, log) -> logs.put(node, log.toString()));
    return new Diagnosed(result, logs);
  }

  public Diagnosis diagnosis() {
    return of(logs);
  }

  public static Diagnosis of(String log) {
    return of(Map.of("log", log));
  }

  /** The files are read in the order of their names. */
  public static Diagnosis of(Map<String, String> files) {
    try (Logs logs = new Logs(new DriverAnalysis.Options(Map.of(), null))) {
      new TreeMap<>(files)
          .forEach(
              (name, text) ->
                  logs.read(name, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))));
      return logs.diagnose();
    }
  }
}
