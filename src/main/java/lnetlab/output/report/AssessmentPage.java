package lnetlab.output.report;

import java.util.List;
import java.util.Optional;
import lnetlab.engine.assess.Likeness;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.output.AssessmentSummary;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;

/** The page of an assessment. */
public record AssessmentPage(Assessment assessment, Scenario site) {
  public Tone tone() {
    return toneOf(assessment.worst());
  }

  public static Tone toneOf(Impact impact) {
    return Tone.of(true, impact);
  }

  public List<String> summary() {
    List<String> points = AssessmentSummary.singlePoints(assessment);
    return points.isEmpty()
        ? List.of(
            "In the longest outage of each router, server and switch, every client still got answers from its servers.")
        : points;
  }

  /** The name of an outage's files, without their ending. */
  public static String stemOf(int row, Assessment.Outage outage) {
    return "outages/%02d-%s-%s"
        .formatted(
            row + 1,
            Names.forFile(outage.target()),
            Names.forFile(Units.formatTime(outage.seconds())));
  }

  public String stemOf(Assessment.Outage outage) {
    return stemOf(assessment.outages().indexOf(outage), outage);
  }

  private Optional<Assessment.Outage> worstOf(Assessment.Kind kind, String name) {
    return assessment.outages().stream()
        .filter(outage -> outage.kind() == kind && outage.alike().contains(name))
        .findFirst();
  }

  private Tone toneOf(Assessment.Kind kind, String name) {
    return worstOf(kind, name).map(outage -> toneOf(outage.impact())).orElse(Tone.PLAIN);
  }

  public SiteMap map() {
    NodeTable table = site.nodes();
    return new SiteMap(
        table,
        new Likeness(site)
            .nodes().stream()
                .map(
                    nodes -> {
                      List<SiteMap.Note> notes = SiteMap.heading(table, nodes);
                      String name = table.name(nodes.get(0));
                      worstOf(Assessment.Kind.NODE, name)
                          .ifPresent(
                              outage ->
                                  notes.add(
                                      new SiteMap.Note(brief(outage), toneOf(outage.impact()))));
                      if (assessment.singlePointsOfFailure().stream()
                          .anyMatch(
                              outage ->
                                  outage.kind() == Assessment.Kind.NODE
                                      && outage.alike().contains(name))) {
                        notes.add(new SiteMap.Note("single point of failure", Tone.WRONG));
                      }
                      return new SiteMap.Group(
                          nodes,
                          toneOf(Assessment.Kind.NODE, name),
                          notes,
                          table.nids(nodes.get(0)).stream()
                              .map(nid -> toneOf(Assessment.Kind.LINK, nid.toString()))
                              .toList());
                    })
                .toList());
  }

  public List<SiteMap.Note> switches() {
    return assessment.outages().stream()
        .filter(
            outage ->
                worstOf(Assessment.Kind.SWITCH, outage.target()).filter(outage::equals).isPresent())
        .map(
            outage ->
                new SiteMap.Note(
                    AssessmentSummary.names(outage.alike()) + ": " + brief(outage),
                    toneOf(outage.impact())))
        .toList();
  }

  private static String brief(Assessment.Outage outage) {
    return outage.failed() > 0
        ? "its loss fails operations"
        : outage.evictions() > 0
            ? "its loss evicts clients"
            : outage.impact() == Impact.DELAYED
                ? "jobs wait up to " + AssessmentSummary.rough(outage.longestWait())
                : "jobs do not notice its loss";
  }

  public String html() {
    return Report.render("assessment.jte", this);
  }
}
