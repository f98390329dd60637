package lnetlab.logs.diagnosis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.logs.LogLine;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.Incidents;
import org.apache.commons.text.WordUtils;

/** A diagnosis for a terminal. */
public final class DiagnosisText {
  private static final int MOST_FINDINGS = 10;
  private static final int MOST_INCIDENTS = 10;
  private static final int MOST_HAZARDS = 5;
  private static final int MOST_PEERS = 30;
  private static final int MOST_MOMENTS = 15;

  private DiagnosisText() {}

  public static String of(Diagnosis diagnosis, Path scenario) {
    List<String> parts =
        new ArrayList<>(
            List.of(
                WordUtils.wrap(Names.printable(diagnosis.answer()), 110, "\n", false) + "\n",
                "Diagnosis: " + diagnosis.verdict() + "\n"));
    diagnosis.findings().stream().limit(MOST_FINDINGS).forEach(each -> parts.add(block("", each)));
    parts.add(more(diagnosis.findings().size(), MOST_FINDINGS, "finding"));
    List<Incident> incidents = diagnosis.incidents().listed();
    parts.add(list("In common:\n", diagnosis.shared()));
    for (int i = 0; i < Math.min(MOST_INCIDENTS, incidents.size()); i++) {
      parts.add(block(i, incidents.get(i), diagnosis));
    }
    parts.add(more(incidents.size(), MOST_INCIDENTS, "incident"));
    if (diagnosis.incidents().timeline().stream().map(Incidents.Moment::node).distinct().count()
        > 1) {
      parts.add(
          "Timeline:\n"
              + new Table().rows(timeline(diagnosis, MOST_MOMENTS))
              + more(diagnosis.incidents().timeline().size(), MOST_MOMENTS, "event"));
    }
    diagnosis.hazards().stream()
        .limit(MOST_HAZARDS)
        .forEach(each -> parts.add(block("Hazard: ", each)));
    parts.add(more(diagnosis.hazards().size(), MOST_HAZARDS, "hazard"));
    if (!diagnosis.peers().isEmpty()) {
      Table table = new Table().alignRight(2, 3, 4, 5).rows(peerRows(diagnosis, MOST_PEERS));
      parts.add(table + more(diagnosis.peers().size(), MOST_PEERS, "peer"));
    }
    parts.add(list("What the logs could not show:\n", diagnosis.blindSpots()));
    parts.add(
        diagnosis.warnings().stream()
            .map(each -> "Warning: " + each + "\n")
            .collect(Collectors.joining()));
    Reproduction replay = diagnosis.replay();
    parts.add(
        diagnosis.scope()
            + "\n"
            + (replay == null
                ? ""
                : replay.outcome() + " See: lnetlab " + replay.command() + " " + scenario + "\n"));
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }

  /** Each node's first message of each kind, under a row of headings. */
  static List<List<String>> timeline(Diagnosis diagnosis, int most) {
    return Stream.concat(
            Stream.of(List.of("when", "node", "incident", "event")),
            diagnosis.incidents().timeline().stream()
                .limit(most)
                .map(
                    moment ->
                        List.of(
                            Dates.toTheSecond(moment.time()),
                            moment.node().replaceFirst(".*/", ""),
                            Integer.toString(moment.incident() + 1),
                            diagnosis.naming(moment.event()))))
        .toList();
  }

  private static String list(String heading, List<String> sentences) {
    Table table = new Table();
    sentences.forEach(sentence -> table.row("-", sentence));
    return sentences.isEmpty() ? "" : heading + table;
  }

  /** The summary of each peer, under a row of headings. */
  static List<List<String>> peerRows(Diagnosis diagnosis, int most) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("node", "peer", "transfers", "timeouts", "errors", "unfinished", "slowest"));
    for (PeerSummary peer :
        diagnosis.peers().subList(0, Math.min(most, diagnosis.peers().size()))) {
      String slowest =
          peer.slowest().stream()
              .map(each -> Durations.rough(Time.ofSeconds(each.seconds())) + " " + each.what())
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

  /**
   * Such as {@code Incident 2: response-timeout, 10.0.0.1@tcp, probably a result of incident 1}.
   */
  static String heading(int index, Incident incident) {
    Integer root = incident.follows();
    return "Incident "
        + (index + 1)
        + ": "
        + Names.of(incident.cause())
        + (incident.kind() == null ? "" : " (" + incident.kind() + ")")
        + (incident.nid() == null ? "" : ", " + incident.nid())
        + ", "
        + (incident.harmless() ? "harmless" : Names.of(incident.confidence()))
        + (root == null ? "" : ", probably a result of incident " + (root + 1));
  }

  static String tell(Incident.Evidence evidence) {
    return String.format(Locale.ROOT, "%,d x %s", evidence.count(), evidence.meaning());
  }

  /** What follows from another incident needs no advice of its own. */
  private static String block(int index, Incident incident, Diagnosis diagnosis) {
    Table table =
        new Table()
            .row("what", diagnosis.naming(incident.message()))
            .row("when", incident.span().describe());
    String label = "seen";
    for (Incident.Evidence evidence : incident.evidence()) {
      table.row(label, tell(evidence));
      label = "";
    }
    table.row("lines", places(incident.lines()));
    return heading(index, incident)
        + "\n"
        + (incident.follows() == null ? table.row("next", incident.advice()) : table);
  }

  private static String block(String label, LogFinding finding) {
    return label
        + finding.kind()
        + ", "
        + Names.of(finding.confidence())
        + ": "
        + finding.remedy()
        + "\n"
        + new Table()
            .row("what", Dates.within(finding.message()))
            .row("why", Dates.within(finding.why()))
            .row("lines", places(finding.lines()));
  }

  private static String places(List<LogLine> lines) {
    Map<String, NavigableSet<Long>> byFile = new TreeMap<>();
    lines.forEach(
        line -> byFile.computeIfAbsent(line.file(), unused -> new TreeSet<>()).add(line.number()));
    return byFile.entrySet().stream()
        .map(file -> file.getKey() + ": " + ranges(file.getValue()))
        .collect(Collectors.joining("; "));
  }

  /** Such as {@code 1-18, 20}. */
  private static String ranges(NavigableSet<Long> numbers) {
    StringBuilder text = new StringBuilder();
    for (long number : numbers) {
      if (!numbers.contains(number - 1)) {
        text.append(text.isEmpty() ? "" : ", ").append(number);
      } else if (!numbers.contains(number + 1)) {
        text.append('-').append(number);
      }
    }
    return text.toString();
  }

  private static String more(int count, int shown, String noun) {
    return count > shown
        ? "  and " + Names.count(count - shown, "more " + noun) + " in diagnosis.json\n"
        : "";
  }
}
