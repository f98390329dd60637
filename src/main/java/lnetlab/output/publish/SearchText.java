package lnetlab.output.publish;

import java.util.List;
import java.util.stream.Collectors;
import lnetlab.engine.search.Search;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.output.RunSummary;
import lnetlab.release.Build;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.shrink.SearchFinding;
import org.jspecify.annotations.Nullable;

/** What {@code explore} and {@code merge} print of a search for people. */
public record SearchText(SearchReport report, Search search) {
  /** Why a search did not do all that was asked, if it did not. */
  public static @Nullable String whyIncomplete(Search search) {
    return search.stopped() == null && search.exhaustive() && search.cutShort() > 0
        ? "some runs went on too long"
        : search.stopped();
  }

  /** What the search was warned of beforehand also comes first here. */
  String describe(Scenario scenario, List<SearchFinding> all, List<String> preflight) {
    StringBuilder text =
        new StringBuilder(
            "%s%s: %s%s\n\n"
                .formatted(
                    RunSummary.subject(scenario),
                    baseline(scenario),
                    all.isEmpty() ? "nothing found" : Names.count(all.size(), "finding"),
                    search.wasInterrupted()
                        ? ", but the search was interrupted and is incomplete"
                        : report.stopped() != null ? ", but the search is NOT complete" : ""));
    preflight.forEach(warning -> text.append("Warning: ").append(warning).append(".\n\n"));
    for (int i = 0; i < all.size(); i++) {
      SearchFinding finding = all.get(i);
      SearchReport.Row row = report.findings().get(i);
      Table table = new Table();
      if (!row.transitions().isEmpty()) {
        table.row("after", String.join(", ", row.transitions()));
      }
      finding.describeFixes().ifPresent(fixes -> table.row("fixes", fixes));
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
                      + Names.count(row.faults(), "fault")
                      + (row.shrunk() ? "" : ", but time ran out while it was shrunk")))
          .append("  ")
          .append(row.scenario())
          .append("\n  ")
          .append(row.ticket())
          .append(row.commands() == null ? "" : ", with commands for real nodes")
          .append("\n\n");
    }
    return text + effort(preflight);
  }

  /** A build names only what it has switched, so one that lacks the scenario's fix must say so. */
  private String baseline(Scenario scenario) {
    Overrides change = Chaos.of(scenario).against();
    if (change == null) {
      return "";
    }
    Build other = scenario.with(change).builds().get(0);
    return " against "
        + report.against()
        + scenario.builds().get(0).switched().stream()
            .filter(
                fix ->
                    !other.switched().contains(fix)
                        && other.has(fix) != scenario.builds().get(0).has(fix))
            .map(fix -> (other.has(fix) ? " with " : " without ") + fix)
            .collect(Collectors.joining());
  }

  /** It leaves out the warnings that were given already. */
  String effort(List<String> given) {
    String faults =
        report.bounds().maxFaults() == 0
            ? "no faults"
            : "up to "
                + Names.count(report.bounds().maxFaults(), "fault")
                + " ("
                + Names.list(report.bounds().kinds())
                + ")";
    String work =
        !search.exhaustive()
            ? Names.count(report.runs(), "random run")
                + ", which cannot show that nothing else is there."
            : Names.count(report.states(), "state")
                + " and "
                + Names.count(report.transitions(), "transition")
                + (report.complete()
                    ? ". The search is complete."
                    : ". The search stopped early: " + report.stopped() + ".");
    return "Bounds: "
        + Names.count(report.bounds().operations(), "operation")
        + ", "
        + faults
        + ".\n"
        + work
        + "\n"
        + reached()
        + (report.findings().isEmpty() ? gaps() : "")
        + report.warnings().stream()
            .filter(each -> !given.contains(each))
            .map(each -> "\nWarning: " + each + ".\n")
            .collect(Collectors.joining());
  }

  private String reached() {
    StringBuilder text = new StringBuilder();
    if (report.coverage().allowed() > 0) {
      text.append(
          "Reached %d of the %d pairs of state and event.\n"
              .formatted(report.coverage().reached(), report.coverage().allowed()));
    }
    report
        .coverage()
        .fixes()
        .forEach(
            (fix, count) ->
                text.append(
                    "Reached the branch that %s changes %s.\n"
                        .formatted(fix, Names.count(count, "time"))));
    return text.toString();
  }

  private String gaps() {
    Table table = new Table();
    report.notCovered().forEach(gap -> table.row((Object[]) gap.split("(?<=:) ", 2)));
    return "\nNot covered:\n" + table;
  }
}
