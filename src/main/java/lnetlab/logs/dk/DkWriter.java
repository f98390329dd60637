package lnetlab.logs.dk;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.scenario.Scenario;

/** Writes each node's history to {@code dk/NODE.log} in a run's folder. */
public final class DkWriter implements History, AutoCloseable {
  private static final String FOLDER = "dk";

  private final Scenario scenario;
  private final OutFolder folder;
  private final DkLines lines;
  private final Map<Integer, OutputStream> files = new TreeMap<>();
  private final Set<String> names = new HashSet<>();

  public DkWriter(Scenario scenario, OutFolder folder) {
    this.scenario = scenario;
    this.folder = folder;
    lines = new DkLines(scenario, (node, fact, text) -> write(node, text));
  }

  @Override
  public void add(long time, int node, Fact fact) {
    lines.add(time, node, fact);
  }

  private void write(int node, String text) {
    try {
      files.computeIfAbsent(node, this::open).write((text + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder.path().resolve(FOLDER), failure);
    }
  }

  private OutputStream open(int node) {
    String name = Names.forFile(scenario.nodes().name(node));
    while (!names.add(name.toLowerCase(Locale.ROOT))) {
      name += "-" + node;
    }
    return folder.open(FOLDER + "/" + name + ".log");
  }

  @Override
  public void close() {
    try {
      for (OutputStream file : files.values()) {
        file.close();
      }
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder.path().resolve(FOLDER), failure);
    }
  }
}
