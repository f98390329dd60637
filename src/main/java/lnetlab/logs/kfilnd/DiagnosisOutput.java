package lnetlab.logs.kfilnd;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.logs.LogLine;
import lnetlab.output.report.Durations;
import org.jspecify.annotations.Nullable;

/** A diagnosis for people and for scripts. */
public final class DiagnosisOutput {
  private static final int MOST_FINDINGS = 10;
  private static final int MOST_HAZARDS = 5;
  private static final int MOST_PEERS = 30;

  private record Cited(String file, long line, String text) {}

  private record Entry(
      LogFinding.Kind kind,
      LogFinding.Confidence confidence,
      @Nullable String ticket,
      @Nullable String fixedIn,
      @Nullable String firstTag,
      BigDecimal at,
      String message,
      String why,
      List<Cited> lines) {}

  private record Tried(boolean reproduces, @Nullable String firstSafe) {}

  private record Whole(
      int version,
      List<Entry> findings,
      List<Entry> hazards,
      @Nullable String scenario,
      @Nullable Tried replay,
      List<Peers.Summary> peers,
      Map<String, String> releases,
      Diagnosis.Counts totals,
      List<String> warnings) {}

  private DiagnosisOutput() {}

  public static String json(Diagnosis diagnosis, @Nullable Reproduction replay, Path scenario) {
    Map<String, String> releases = new LinkedHashMap<>();
    diagnosis.releases().forEach((nid, release) -> releases.put(nid, release.toString()));
    return Json.pretty(
        new Whole(
            1,
            diagnosis.findings().stream().map(DiagnosisOutput::entry).toList(),
            diagnosis.hazards().stream().map(DiagnosisOutput::entry).toList(),
            replay == null ? null : scenario.toString(),
            replay == null
                ? null
                : new Tried(
                    replay.reproduces(),
                    replay.firstSafe() == null ? null : replay.firstSafe().toString()),
            diagnosis.peers(),
            releases,
            diagnosis.counts(),
            diagnosis.warnings()));
  }

  private static Entry entry(LogFinding finding) {
    return new Entry(
        finding.kind(),
        finding.confidence(),
        finding.ticket(),
        finding.fixedIn(),
        finding.firstTag(),
        Time.seconds(finding.time()),
        finding.message(),
        finding.why(),
        finding.lines().stream()
            .map(line -> new Cited(line.file(), line.number(), line.text()))
            .toList());
  }

  public static String text(Diagnosis diagnosis, @Nullable Reproduction replay, Path scenario) {
    List<String> parts = new ArrayList<>(List.of("Diagnosis: " + diagnosis.verdict() + "\n"));
    diagnosis.findings().stream().limit(MOST_FINDINGS).forEach(each -> parts.add(block("", each)));
    parts.add(more(diagnosis.findings().size(), MOST_FINDINGS, "finding"));
    diagnosis.hazards().stream()
        .limit(MOST_HAZARDS)
        .forEach(each -> parts.add(block("Hazard: ", each)));
    parts.add(more(diagnosis.hazards().size(), MOST_HAZARDS, "hazard"));
    if (!diagnosis.peers().isEmpty()) {
      Table table = new Table().alignRight(2, 3, 4, 5);
      peerRows(diagnosis, MOST_PEERS).forEach(row -> table.row(row.toArray()));
      parts.add(table + more(diagnosis.peers().size(), MOST_PEERS, "peer"));
    }
    parts.add(
        diagnosis.warnings().stream()
            .map(each -> "Warning: " + each + "\n")
            .collect(Collectors.joining()));
    parts.add(
        diagnosis.scope()
            + "\n"
            + (replay == null
                ? ""
                : replay.describe() + " See: lnetlab matrix " + scenario + "\n"));
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }

  /** The summary of each peer, under a row of headings. */
  static List<List<String>> peerRows(Diagnosis diagnosis, int most) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("node", "peer", "transfers", "timeouts", "errors", "unfinished", "slowest"));
    for (Peers.Summary peer :
        diagnosis.peers().subList(0, Math.min(most, diagnosis.peers().size()))) {
      String slowest =
          peer.slowest().stream()
              .map(
                  each ->
                      Durations.rough(each.seconds().movePointRight(9).longValue())
                          + " "
                          + each.what())
              .collect(Collectors.joining(", "));
      rows.add(
          Stream.of(
                  peer.node(),
                  peer.peer(),
                  peer.transfers(),
                  peer.timeouts(),
                  peer.errors(),
                  peer.unfinished(),
                  slowest)
              .map(String::valueOf)
              .toList());
    }
    return rows;
  }

  private static String block(String label, LogFinding finding) {
    String places =
        finding.lines().stream()
            .collect(
                Collectors.groupingBy(
                    LogLine::file,
                    TreeMap::new,
                    Collectors.mapping(
                        line -> Long.toString(line.number()), Collectors.joining(", "))))
            .entrySet()
            .stream()
            .map(file -> file.getKey() + ": " + file.getValue())
            .collect(Collectors.joining("; "));
    return label
        + Names.of(finding.kind())
        + ", "
        + Names.of(finding.confidence())
        + ": "
        + finding.remedy()
        + "\n"
        + new Table().row("what", finding.message()).row("why", finding.why()).row("lines", places);
  }

  private static String more(int count, int shown, String noun) {
    return count > shown
        ? "  and " + Names.count(count - shown, "more " + noun) + " in diagnosis.json\n"
        : "";
  }
}
