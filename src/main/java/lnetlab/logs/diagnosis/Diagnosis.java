package lnetlab.logs.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.IncidentScenario;
import lnetlab.logs.incident.Incidents;
import lnetlab.output.report.Durations;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * All that a set of logs shows.
 *
 * @param hazards what could have gone wrong, with no sign that it did
 * @param releases the release that each node seems to run, by NID, where a driver's analysis tells
 * @param skews how far each NID's clock was found to be ahead
 * @param blindSpots what the logs could not have shown
 */
public record Diagnosis(
    List<LogFinding> findings,
    List<LogFinding> hazards,
    Incidents incidents,
    List<PeerSummary> peers,
    Map<String, Release> releases,
    Map<String, Long> skews,
    Counts counts,
    List<String> warnings,
    List<String> blindSpots,
    @Nullable Reproduction replay,
    DriverAnalysis.@Nullable Picture picture) {
  /** {@code skipped} lines are not Lustre's, tell of nothing that is looked for, or are garbled. */
  public record Counts(long lines, long skipped, long transactions) {}

  /**
   * Where no finding has a replay, this writes and runs the scenario of the first incident, or
   * warns that there is none.
   */
  public Diagnosis withIncidentReplay(@Nullable Release release) {
    if (replay != null) {
      return this;
    }
    if (incidents.listed().isEmpty()) {
      return findings.isEmpty()
          ? this
          : withoutScenario(": no finding can be replayed from these lines");
    }
    Incident first = incidents.listed().get(0);
    Scenario scenario;
    try {
      scenario = IncidentScenario.of(first, incidents.owners(), release);
    } catch (IllegalArgumentException impossible) {
      return withoutScenario(" for incident 1: " + impossible.getMessage());
    }
    return with(warnings, IncidentReplay.of(scenario, first));
  }

  private Diagnosis withoutScenario(String why) {
    String warning = Names.printable("no scenario.yaml is written" + why);
    return with(Stream.concat(warnings.stream(), Stream.of(warning)).toList(), null);
  }

  private Diagnosis with(List<String> allWarnings, @Nullable Reproduction tried) {
    return new Diagnosis(
        findings,
        hazards,
        incidents,
        peers,
        releases,
        skews,
        counts,
        allWarnings,
        blindSpots,
        tried,
        picture);
  }

  /** Whether the logs show no trouble at all. */
  public boolean isQuiet() {
    return findings.isEmpty()
        && hazards.isEmpty()
        && incidents.listed().isEmpty()
        && failures() == 0;
  }

  private long failures() {
    return peers.stream().mapToLong(peer -> peer.timeouts() + peer.errors()).sum();
  }

  /** Such as {@code 2 findings (misdelivery), 1 incident (response-timeout)}. */
  public String verdict() {
    if (isQuiet()) {
      return blindSpots.isEmpty() && warnings.isEmpty()
          ? "nothing found"
          : "no errors seen, but the logs could not show every fault";
    }
    List<String> parts = new ArrayList<>();
    addCount(parts, "finding", findings.stream().map(LogFinding::kind));
    addCount(parts, "incident", incidents.listed().stream().map(each -> Names.of(each.cause())));
    if (findings.isEmpty()) {
      addCount(parts, "hazard", hazards.stream().map(LogFinding::kind));
    }
    return parts.isEmpty()
        ? Names.count(failures(), "failed transaction")
        : String.join(", ", parts);
  }

  private static void addCount(List<String> parts, String noun, Stream<String> ofEach) {
    List<String> kinds = ofEach.toList();
    if (!kinds.isEmpty()) {
      parts.add(
          Names.count(kinds.size(), noun)
              + kinds.stream().distinct().collect(Collectors.joining(", ", " (", ")")));
    }
  }

  /** What was read, and what was assumed. */
  public String scope() {
    String nodes =
        releases.entrySet().stream()
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getValue,
                    TreeMap::new,
                    Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
            .entrySet()
            .stream()
            .map(group -> group.getKey() + " on " + Names.some(group.getValue()))
            .collect(Collectors.joining("; "));
    List<String> clocks =
        skews.entrySet().stream()
            .map(
                skew ->
                    skew.getKey()
                        + " "
                        + Durations.rough(Math.abs(skew.getValue()))
                        + (skew.getValue() > 0 ? " ahead" : " behind"))
            .toList();
    return String.format(
            Locale.ROOT,
            "Read %s and skipped %,d",
            Names.count(counts.lines(), "line"),
            counts.skipped())
        + (counts.transactions() == 0
            ? "."
            : "; rebuilt " + Names.count(counts.transactions(), "transaction") + ".")
        + (nodes.isEmpty() ? "" : " The driver is taken to be " + nodes + ".")
        + (clocks.isEmpty()
            ? ""
            : " The transfers show a skew of the clocks, which is allowed for:  "
                + Names.some(clocks)
                + ".");
  }
}
