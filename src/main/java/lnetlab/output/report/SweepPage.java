package lnetlab.output.report;

import java.util.Comparator;
import java.util.List;
import lnetlab.output.SweepSummary;
import lnetlab.result.SweepResult;

/** The report of a sweep. */
public record SweepPage(SweepResult sweep) {
  public String verdict() {
    return SweepSummary.verdict(sweep);
  }

  public Tone tone() {
    boolean safe = sweep.cells().stream().allMatch(cell -> cell.violated() == 0);
    return Tone.of(
        safe && sweep.passed(),
        sweep.cells().stream()
            .map(SweepResult.Cell::impact)
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  public Tone toneOf(int cell) {
    SweepResult.Cell own = sweep.cells().get(cell);
    return Tone.of(own.passed(), own.impact());
  }

  public List<String> summary() {
    return SweepSummary.totals(sweep);
  }

  /** The headings, and then a row for each cell. */
  public List<List<String>> rows() {
    return SweepSummary.rows(sweep);
  }

  public List<SpreadChart> charts() {
    return SpreadChart.of(sweep);
  }

  public String html() {
    return Report.render("sweep.jte", this);
  }
}
