package lnetlab.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.search.ExhaustiveSearch;
import lnetlab.engine.search.Search;
import lnetlab.engine.sim.Sim;
import lnetlab.host.Behaviours;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Drivers;
import lnetlab.logs.DriverLog;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Result;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;

/**
 * Builds and runs small scenarios for tests. Each has a server and a client unless it says
 * otherwise.
 */
public record Lab(Scenario scenario) {
  public static final Path CATALOGUE = Path.of("../scenarios");
  public static final String PAIR = "nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}\n";

  /**
   * After its first hello the server can send nothing, and takes the client's hello over and over.
   */
  public static final String LOOP =
      """
      workload: [{id: a, op: get, from: server, to: client}]
      faults: [{kind: fail-loc, node: server, fail_loc: FAIL_SEND_EAGAIN, at: 1ns}]
      """;

  /** A run, with its history. */
  public record Run(Outcome outcome, List<HistoryEntry> history) {
    public Result result() {
      return outcome.result();
    }

    public <F> List<F> facts(Class<F> type) {
      return history.stream()
          .map(HistoryEntry::fact)
          .filter(type::isInstance)
          .map(type::cast)
          .toList();
    }

    public List<String> timesOf(Class<?> type) {
      return history.stream()
          .filter(entry -> type.isInstance(entry.fact()))
          .map(entry -> Time.format(entry.time()))
          .toList();
    }

    public String ends() {
      return Lab.ends(result());
    }
  }

  /** Each single operation as {@code id=status/data}. */
  public static String ends(Result result) {
    return result.operations().stream()
        .map(
            op -> op.id() + "=" + Objects.toString(op.status(), "none") + "/" + Names.of(op.data()))
        .collect(Collectors.joining(" "));
  }

  public static Lab of(String yaml) {
    return new Lab(
        Scenario.of(Document.parse("test.yaml", yaml.contains("nodes:") ? yaml : PAIR + yaml)));
  }

  public static Lab file(String name) {
    return new Lab(Scenario.load(CATALOGUE.resolve(name + ".yaml")));
  }

  public static Fix fix(String id) {
    return Behaviours.fixes().stream()
        .filter(fix -> fix.toString().equals(id))
        .findFirst()
        .orElseThrow();
  }

  public static List<Release> releases() {
    return Drivers.of(Net.parse("kfi")).releases();
  }

  public static List<Path> catalogue() {
    return scenariosIn(CATALOGUE);
  }

  public static List<Path> scenariosIn(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public Lab on(Release release) {
    return new Lab(scenario.with(Overrides.release(release)));
  }

  public Lab with(Fix... fixes) {
    return new Lab(scenario.with(Overrides.adding(List.of(fixes))));
  }

  public Lab without(Fix... fixes) {
    return new Lab(scenario.with(Overrides.removing(List.of(fixes))));
  }

  public Lab set(String... assignments) {
    return new Lab(
        scenario.with(new Overrides(null, List.of(), List.of(), null, List.of(assignments))));
  }

  public Result result() {
    return Sim.run(scenario).result();
  }

  /** Tries every schedule within its chaos, with the reductions or without. */
  public Search searchExhaustively(boolean reduced) {
    return new ExhaustiveSearch(
            scenario, reduced, new ExhaustiveSearch.Means(2, () -> false, 1L << 30), Progress.NONE)
        .run();
  }

  public Run run() {
    List<HistoryEntry> history = new ArrayList<>();
    return new Run(
        Sim.run(
            scenario,
            List.of((time, node, fact) -> history.add(new HistoryEntry(time, node, fact))),
            Progress.NONE),
        history);
  }

  /** What a driver's log makes of some facts. */
  public static List<String> linesOf(
      Function<DriverLog.Source, DriverLog> driver, DriverFact... facts) {
    Directory directory = file("lu-17271").scenario().nodes().directory();
    DriverLog log =
        driver.apply(new DriverLog.Source(InterfaceId.of(0, 0), directory, 0, Release.DEFAULT));
    List<String> lines = new ArrayList<>();
    Stream.of(facts)
        .forEach(fact -> log.add(fact, (level, file, function, text) -> lines.add(text)));
    return lines;
  }
}
