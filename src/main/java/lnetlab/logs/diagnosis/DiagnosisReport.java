package lnetlab.logs.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.io.Dates;
import lnetlab.io.Names;
import lnetlab.logs.LogLine;
import lnetlab.logs.incident.Incident;
import lnetlab.output.report.Report;
import lnetlab.output.report.Timeline;
import lnetlab.output.report.Tone;

/** The report of a diagnosis. */
public final class DiagnosisReport {
  private static final int MOST_CLAIMS = 20;
  private static final int MOST_PEERS = 200;

  private DiagnosisReport() {}

  public static Report of(String title, Diagnosis diagnosis) {
    List<Incident> incidents = diagnosis.incidents().listed().stream().limit(MOST_CLAIMS).toList();
    DriverAnalysis.Picture picture =
        Objects.requireNonNullElse(
            diagnosis.picture(),
            new DriverAnalysis.Picture(new Timeline(List.of()), story(diagnosis), ""));
    List<String> summary = new ArrayList<>(List.of(diagnosis.answer()));
    summary.addAll(diagnosis.shared());
    Stream.ofNullable(diagnosis.replay()).forEach(replay -> summary.add(replay.outcome()));
    summary.add(diagnosis.scope());
    return new Report(
        title,
        diagnosis.isQuiet() ? Tone.GOOD : Tone.WRONG,
        diagnosis.verdict(),
        summary,
        Stream.of(
                diagnosis.findings().stream().limit(MOST_CLAIMS).map(DiagnosisReport::claim),
                IntStream.range(0, incidents.size())
                    .mapToObj(i -> claim(i, incidents.get(i), diagnosis)),
                diagnosis.hazards().stream().limit(MOST_CLAIMS).map(DiagnosisReport::claim),
                blindSpots(diagnosis))
            .flatMap(claims -> claims)
            .toList(),
        picture.story().isEmpty() ? story(diagnosis) : picture.story(),
        diagnosis.warnings(),
        picture.timeline(),
        picture.scope(),
        List.of(),
        List.of(),
        List.of(new Report.Grid("Peers", DiagnosisText.peerRows(diagnosis, MOST_PEERS))),
        List.of(),
        null,
        null,
        null);
  }

  private static Stream<Report.Claim> blindSpots(Diagnosis diagnosis) {
    return Stream.of(String.join(" ", diagnosis.blindSpots()))
        .filter(text -> !text.isEmpty())
        .map(
            text ->
                new Report.Claim(Tone.PLAIN, "What the logs could not show", text, "", List.of()));
  }

  private static Report.Grid story(Diagnosis diagnosis) {
    return new Report.Grid("What happened", DiagnosisText.timeline(diagnosis, MOST_PEERS));
  }

  private static Report.Claim claim(int index, Incident incident, Diagnosis diagnosis) {
    return new Report.Claim(
        incident.harmless()
            ? Tone.PLAIN
            : incident.follows() == null && incident.isShown() ? Tone.WRONG : Tone.FAULT,
        DiagnosisText.heading(index, incident),
        diagnosis.naming(incident.message())
            + "."
            + (incident.follows() == null ? " " + incident.advice() : ""),
        incident.span().describe()
            + ", in "
            + Names.some(incident.nodes())
            + ": "
            + incident.evidence().stream()
                .map(DiagnosisText::tell)
                .collect(Collectors.joining("; "))
            + ".",
        LogLine.cite(incident.lines()));
  }

  private static Report.Claim claim(LogFinding finding) {
    boolean hazard = finding.confidence() == LogFinding.Confidence.POSSIBLE;
    return new Report.Claim(
        hazard ? Tone.FAULT : Tone.WRONG,
        finding.kind()
            + ", "
            + (hazard ? "a hazard" : Names.of(finding.confidence()))
            + ": "
            + finding.remedy(),
        Dates.within(finding.message()),
        Dates.within(finding.why()),
        LogLine.cite(finding.lines()));
  }
}
