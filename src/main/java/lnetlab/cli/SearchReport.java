package lnetlab.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import lnetlab.engine.search.Findings;
import lnetlab.engine.search.Search;
import lnetlab.engine.search.SearchFinding;
import lnetlab.fault.FaultKind;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Table;
import lnetlab.lnd.Fix;
import lnetlab.output.RunSummary;
import lnetlab.output.report.RunReport;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import org.jspecify.annotations.Nullable;

/**
 * What {@code explore} and {@code merge} print and save, in the shape of {@code findings.json}.
 *
 * @param shard what {@code merge} needs of a random search
 */
record SearchReport(
    int version,
    long runs,
    long states,
    long transitions,
    boolean complete,
    @Nullable String stopped,
    Bounds bounds,
    Covered coverage,
    List<Row> findings,
    @Nullable Shard shard) {
  private static final int FORMAT = 1;

  record Bounds(long operations, int maxFaults, List<FaultKind> kinds) {}

  record Covered(int reached, int allowed, List<String> missed) {}

  record Row(
      ViolationKind kind,
      String message,
      String scenario,
      String report,
      List<String> transitions,
      List<List<String>> fixes,
      long operations,
      int faults,
      String text) {}

  /** Which part of which search this was, and what it found before shrinking. */
  record Shard(
      int index, int of, long plannedRuns, String source, String scenario, Search search) {}

  /** Shrinks the candidates, writes everything, prints, and gives the exit code. */
  static int publish(
      Scenario scenario,
      Search search,
      List<ScenarioFile> earlier,
      @Nullable Shard shard,
      int threads,
      ResultPrinter end,
      boolean json,
      JunitOption junit) {
    List<SearchFinding> findings =
        Findings.of(scenario, search.candidates(), earlier, threads, end.progress());
    Chaos chaos = Chaos.of(scenario);
    SearchReport report =
        new SearchReport(
            FORMAT,
            search.runs(),
            search.states(),
            search.transitions(),
            search.isComplete(),
            search.stopped(),
            new Bounds(scenario.ops().total(), chaos.maxFaults(), chaos.kinds()),
            new Covered(
                search.reached().size(),
                search.reached().size() + search.missed().size(),
                search.missed()),
            findings.stream().map(finding -> save(finding, end.folder())).toList(),
            shard);
    end.folder().write("scenario.yaml", scenario.document().toYaml());
    end.folder().write("findings.json", Json.pretty(report));
    end.folder().commit();
    junit.write("lnetlab explore", report.asTests(scenario, search));
    end.progress().close();
    end.command()
        .getOut()
        .print(json ? Json.pretty(report) : report.describe(scenario, search, findings));
    end.command().getOut().flush();
    end.command().getErr().println("Results are in " + end.folder().path());
    return Exit.expected(findings.isEmpty());
  }

  /** A failed test for each finding, or one that passed. */
  private List<JunitReport.Case> asTests(Scenario scenario, Search search) {
    if (findings.isEmpty()) {
      return List.of(new JunitReport.Case(scenario.name(), "no findings", null, effort(search)));
    }
    return findings.stream()
        .map(
            row ->
                new JunitReport.Case(
                    scenario.name(),
                    row.scenario(),
                    Names.of(row.kind()) + ": " + row.message(),
                    row.text()))
        .toList();
  }

  private static Row save(SearchFinding finding, OutFolder folder) {
    Scenario scenario = finding.outcome().scenario();
    String text = scenario.document().toYaml();
    Path file = folder.write("findings/" + scenario.name() + "/scenario.yaml", text);
    Path report =
        folder.write(
            "findings/" + scenario.name() + "/report.html", RunReport.html(finding.outcome()));
    return new Row(
        finding.kind(),
        finding.message(),
        file.toString(),
        report.toString(),
        finding.transitions(),
        finding.fixes().stream().map(set -> set.stream().map(Fix::toString).toList()).toList(),
        scenario.ops().total(),
        scenario.faults().size(),
        text);
  }

  private String describe(Scenario scenario, Search search, List<SearchFinding> all) {
    StringBuilder text =
        new StringBuilder(
            RunSummary.subject(scenario)
                + ": "
                + (all.isEmpty() ? "nothing found" : Names.count(all.size(), "finding"))
                + (search.exhaustive() && !complete ? ", but the search is NOT complete" : "")
                + "\n\n");
    for (int i = 0; i < all.size(); i++) {
      SearchFinding finding = all.get(i);
      Row row = findings.get(i);
      Table table = new Table();
      if (!row.transitions().isEmpty()) {
        table.row("after", String.join(", ", row.transitions()));
      }
      if (finding.remedies() != null) {
        table.row("fixes", finding.remedies().describeFixes());
      }
      text.append(i + 1)
          .append(". ")
          .append(Names.of(row.kind()))
          .append(": ")
          .append(row.message())
          .append('\n')
          .append(
              table.row(
                  "needs",
                  Names.count(row.operations(), "operation")
                      + " and "
                      + Names.count(row.faults(), "fault")))
          .append("  ")
          .append(row.scenario())
          .append("\n\n");
    }
    return text + effort(search);
  }

  private String effort(Search search) {
    String faults =
        bounds.maxFaults() == 0
            ? "no faults"
            : "up to "
                + Names.count(bounds.maxFaults(), "fault")
                + " ("
                + bounds.kinds().stream().map(Names::of).collect(Collectors.joining(", "))
                + ")";
    String work =
        !search.exhaustive()
            ? Names.count(runs, "random run") + ", which cannot show that nothing else is there."
            : Names.count(states, "state")
                + " and "
                + Names.count(transitions, "transition")
                + (complete
                    ? ". The search is complete."
                    : ". The search stopped early: " + stopped + ".");
    return "Bounds: "
        + Names.count(bounds.operations(), "operation")
        + ", "
        + faults
        + ".\n"
        + (bounds.maxFaults() == 0
            ? ""
            : "A fault lets go right after something happens or when nothing else can, never in the middle of a silence.\n")
        + work
        + "\nReached "
        + coverage.reached()
        + " of the "
        + coverage.allowed()
        + " pairs of state and event.\n";
  }
}
