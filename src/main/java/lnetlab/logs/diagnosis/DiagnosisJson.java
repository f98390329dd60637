package lnetlab.logs.diagnosis;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import lnetlab.core.time.Time;
import lnetlab.io.Json;
import lnetlab.logs.LogLine;
import lnetlab.logs.incident.Cause;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.Suspect;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** A diagnosis for scripts. */
public final class DiagnosisJson {
  private record Cited(String file, long line, String text) {}

  private record FindingEntry(
      String kind,
      LogFinding.Confidence confidence,
      @Nullable String ticket,
      @Nullable String fixedIn,
      @Nullable String firstTag,
      BigDecimal at,
      String message,
      String why,
      List<Cited> lines) {}

  private record IncidentEntry(
      Cause cause,
      @Nullable String nid,
      @Nullable String name,
      Incident.Certainty confidence,
      boolean harmless,
      @Nullable String kind,
      List<Suspect> suspects,
      long count,
      @Nullable BigDecimal first,
      @Nullable BigDecimal last,
      String message,
      String advice,
      @Nullable Integer follows,
      List<String> nodes,
      List<Incident.Evidence> evidence,
      List<Cited> lines) {}

  private record Tried(boolean reproduces, @Nullable String firstSafe) {}

  private record MomentEntry(BigDecimal at, String node, String event, int incident) {}

  private record Whole(
      int version,
      String answer,
      List<FindingEntry> findings,
      List<FindingEntry> hazards,
      List<IncidentEntry> incidents,
      List<MomentEntry> timeline,
      List<String> shared,
      @Nullable String release,
      @Nullable String scenario,
      @Nullable Tried replay,
      List<PeerSummary> peers,
      Map<String, String> releases,
      Map<String, BigDecimal> skews,
      Diagnosis.Counts totals,
      List<String> warnings,
      List<String> blindSpots) {}

  private DiagnosisJson() {}

  public static String of(Diagnosis diagnosis, Path scenario) {
    Reproduction replay = diagnosis.replay();
    return Json.pretty(
        new Whole(
            1,
            diagnosis.answer(),
            diagnosis.findings().stream().map(DiagnosisJson::entry).toList(),
            diagnosis.hazards().stream().map(DiagnosisJson::entry).toList(),
            diagnosis.incidents().listed().stream()
                .map(incident -> entry(incident, diagnosis))
                .toList(),
            diagnosis.incidents().timeline().stream()
                .map(
                    moment ->
                        new MomentEntry(
                            Time.seconds(moment.time()),
                            moment.node(),
                            diagnosis.naming(moment.event()),
                            moment.incident()))
                .toList(),
            diagnosis.shared(),
            Objects.toString(diagnosis.logged(), null),
            replay == null ? null : scenario.toString(),
            replay == null
                ? null
                : new Tried(
                    replay.reproduces(),
                    replay.firstSafe() == null ? null : replay.firstSafe().toString()),
            diagnosis.peers(),
            spelt(diagnosis.releases(), Release::toString),
            spelt(diagnosis.skews(), Time::seconds),
            diagnosis.counts(),
            diagnosis.warnings(),
            diagnosis.blindSpots()));
  }

  private static <T, S> Map<String, S> spelt(Map<String, T> values, Function<T, S> spelling) {
    Map<String, S> spelt = new LinkedHashMap<>();
    values.forEach((nid, value) -> spelt.put(nid, spelling.apply(value)));
    return spelt;
  }

  private static FindingEntry entry(LogFinding finding) {
    return new FindingEntry(
        finding.kind(),
        finding.confidence(),
        finding.ticket(),
        finding.fixedIn(),
        finding.firstTag(),
        Time.seconds(finding.time()),
        finding.message(),
        finding.why(),
        cite(finding.lines()));
  }

  private static IncidentEntry entry(Incident incident, Diagnosis diagnosis) {
    KnownSite site = diagnosis.site();
    boolean timed = incident.span().isKnown();
    return new IncidentEntry(
        incident.cause(),
        incident.nid(),
        site == null ? null : site.nameOf(incident.nid()),
        incident.confidence(),
        incident.harmless(),
        incident.kind(),
        incident.suspects(),
        incident.count(),
        timed ? Time.seconds(incident.span().first()) : null,
        timed ? Time.seconds(incident.span().last()) : null,
        diagnosis.naming(incident.message()),
        incident.advice(),
        incident.follows(),
        incident.nodes(),
        incident.evidence(),
        cite(incident.lines()));
  }

  private static List<Cited> cite(List<LogLine> lines) {
    return lines.stream().map(line -> new Cited(line.file(), line.number(), line.text())).toList();
  }
}
