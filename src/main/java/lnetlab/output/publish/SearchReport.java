package lnetlab.output.publish;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import lnetlab.engine.run.FixCounts;
import lnetlab.engine.search.Gaps;
import lnetlab.engine.search.Search;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.output.Invocation;
import lnetlab.output.RunSummary;
import lnetlab.output.Ticket;
import lnetlab.output.report.RunReport;
import lnetlab.release.Fix;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.shrink.Findings;
import lnetlab.shrink.SearchFinding;
import org.jspecify.annotations.Nullable;

/**
 * What {@code explore} and {@code merge} print and save, in the shape of {@code findings.json}.
 *
 * @param against the builds of the baseline, in a search for regressions
 * @param notCovered what lies outside the bounds, in words
 * @param shard what {@code merge} needs of a random search
 */
public record SearchReport(
    int version,
    long runs,
    long states,
    long transitions,
    boolean complete,
    @Nullable String stopped,
    @Nullable String against,
    Bounds bounds,
    List<String> notCovered,
    Covered coverage,
    List<String> warnings,
    List<Row> findings,
    @Nullable Shard shard) {
  private static final int FORMAT = 1;

  record Bounds(long operations, int maxFaults, List<FaultKind> kinds) {}

  record Covered(int reached, int allowed, List<String> missed, Map<String, Long> fixes) {}

  public record Row(
      ViolationKind kind,
      String message,
      String scenario,
      String report,
      String ticket,
      @Nullable String commands,
      List<String> transitions,
      List<List<String>> fixes,
      List<String> culprits,
      long operations,
      int faults,
      boolean shrunk,
      String text) {}

  /** Which part of which search this was, and what it found before shrinking. */
  public record Shard(
      int index,
      int of,
      long plannedRuns,
      String source,
      String scenario,
      List<String> against,
      Search search) {
    /** The shards of earlier releases have no baseline. */
    public Shard {
      against = requireNonNullElse(against, List.of());
    }
  }

  /** Writes its files, and gives what is left to print. */
  public static Publication write(
      Scenario scenario,
      Search search,
      Findings.Found found,
      List<String> preflight,
      @Nullable Shard shard,
      OutFolder folder) {
    List<SearchFinding> findings = found.findings();
    Chaos chaos = Chaos.of(scenario);
    Overrides change = chaos.against();
    String baseline = change == null ? null : RunSummary.builds(scenario.with(change));
    List<String> warnings = new ArrayList<>(preflight);
    warnings.addAll(scenario.searchWarnings());
    warnings.addAll(FixCounts.warnings(search.fixes()));
    if (found.leftOut() > 0) {
      warnings.add(
          "there was no time to shrink "
              + Names.count(found.leftOut(), "more schedule")
              + ", which may have other causes");
    }
    if (search.cutShort() > 0) {
      warnings.add(Names.count(search.cutShort(), "run") + " went on too long, and had no verdict");
    }
    if (search.runs() == 0) {
      warnings.add("it made no run, so it says nothing by itself");
    }
    SearchReport report =
        new SearchReport(
            FORMAT,
            search.runs(),
            search.states(),
            search.transitions(),
            search.isComplete(),
            SearchText.whyIncomplete(search),
            baseline,
            new Bounds(scenario.ops().total(), chaos.maxFaults(), chaos.kinds()),
            Gaps.of(scenario),
            new Covered(
                search.reached().size(),
                search.reached().size() + search.missed().size(),
                search.missed(),
                search.fixes()),
            warnings,
            findings.stream().map(finding -> save(finding, change, folder)).toList(),
            shard);
    String document = Json.pretty(report);
    folder.write("scenario.yaml", scenario.document().toYaml());
    folder.write("findings.json", document);
    return new Publication(
        "lnetlab explore",
        report.asTests(scenario, search),
        document,
        new SearchText(report, search).describe(scenario, findings, preflight),
        List.of(),
        findings.isEmpty() && !search.wasInterrupted());
  }

  /** A failed test for each finding, or one that passed. */
  private List<JunitReport.Case> asTests(Scenario scenario, Search search) {
    if (findings.isEmpty()) {
      return List.of(
          new JunitReport.Case(
              scenario.name(),
              "no findings",
              search.wasInterrupted() ? "the search is incomplete, since it was interrupted" : null,
              new SearchText(this, search).effort(List.of())));
    }
    return findings.stream()
        .map(
            row ->
                new JunitReport.Case(
                    scenario.name(),
                    row.scenario(),
                    Names.of(row.kind()) + ": " + row.message(),
                    row.text()
                        + "\n"
                        + Invocation.repeating(
                            row.scenario(), Overrides.NONE, scenario.seed(), false)))
        .toList();
  }

  private static Row save(SearchFinding finding, @Nullable Overrides against, OutFolder folder) {
    Scenario scenario = finding.outcome().scenario();
    Scenario real = finding.onRealNodes();
    String text = scenario.document().toYaml();
    BinaryOperator<String> write =
        (file, content) ->
            folder.write("findings/" + scenario.name() + "/" + file, content).toString();
    return new Row(
        finding.kind(),
        finding.message(),
        write.apply("scenario.yaml", text),
        write.apply("report.html", RunReport.html(finding.outcome())),
        write.apply("ticket.md", new Ticket(finding, against).markdown()),
        real == null ? null : write.apply(Ticket.COMMANDS_FILE, real.document().toYaml()),
        finding.transitions(),
        finding.fixes().stream().map(set -> set.stream().map(Fix::toString).toList()).toList(),
        finding.culprits().stream().map(Fix::toString).toList(),
        scenario.ops().total(),
        scenario.faults().size(),
        finding.shrunk(),
        text);
  }
}
