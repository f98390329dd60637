package lnetlab.logs.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.io.Dates;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.logs.incident.Incident;
import lnetlab.logs.incident.IncidentScenario;
import lnetlab.logs.incident.Incidents;
import lnetlab.logs.incident.Suspect;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that a set of logs shows.
 *
 * @param hazards what could have gone wrong, with no sign that it did
 * @param releases the release that each node seems to run, by NID, where a driver's analysis tells
 * @param skews how far each NID's clock was found to be ahead
 * @param logged the release that the lines show, if they do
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
    DriverAnalysis.@Nullable Picture picture,
    @Nullable Release logged,
    @Nullable KnownSite site) {
  /**
   * {@code skipped} lines are not Lustre's, tell of nothing that is looked for, or are garbled.
   * {@code unknownErrors} are Lustre's, and are listed though not understood.
   */
  public record Counts(long lines, long skipped, long transactions, long unknownErrors) {}

  /**
   * Where no finding has a replay, this writes and runs the scenario of the first incident, or
   * warns that there is none.
   */
  public Diagnosis withIncidentReplay(@Nullable Release given) {
    Release release = given != null ? given : logged;
    if (replay != null) {
      return this;
    }
    if (incidents.harmful().isEmpty()) {
      return findings.isEmpty()
          ? this
          : withoutScenario(": no finding can be replayed from these lines");
    }
    Incident first = incidents.listed().get(0);
    Scenario scenario;
    try {
      InterfaceId struck = site == null ? null : site.interfaceOf(first.nid()).orElse(null);
      scenario =
          site != null && struck != null
              ? IncidentScenario.within(site.scenario(), first, struck, release)
              : IncidentScenario.of(first, incidents.owners(), release);
    } catch (IllegalArgumentException impossible) {
      return withoutScenario(" for incident 1: " + impossible.getMessage());
    }
    return with(
        warnings, IncidentReplay.of(scenario, first, site == null ? Set.of() : site.routers()));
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
        picture,
        logged,
        site);
  }

  /** With the site's names beside the NIDs. */
  public String naming(String text) {
    return site == null ? text : site.naming(text);
  }

  /** What several nodes or incidents have in common. */
  public List<String> shared() {
    return Stream.concat(
            incidents.shared().stream().map(this::naming),
            site == null ? Stream.empty() : site.shared(incidents.harmful()).stream())
        .toList();
  }

  /** Where the fault lies and how sure that is, in a sentence or two. */
  public String answer() {
    if (!findings.isEmpty()) {
      return "It is a bug in Lustre: "
          + Dates.within(findings.get(0).message()).replaceFirst("\\.$", "")
          + ".";
    }
    if (incidents.harmful().isEmpty()) {
      return isQuiet()
          ? "These lines show no fault."
          : "These lines do not show where the fault lies.";
    }
    Incident first = incidents.listed().get(0);
    String where = Suspect.list(first.suspects());
    String opening =
        where.isEmpty()
            ? "These lines do not show where the fault lies"
            : first.isShown() && first.suspects().size() == 1
                ? "It is " + where
                : "It may be " + where + ", and these lines do not prove which";
    return opening.replace(
            "this node",
            first.nodes().size() == 1
                    && first.lines().stream()
                        .noneMatch(line -> line.file().equals(first.nodes().get(0)))
                ? first.nodes().get(0) + " itself"
                : "this node")
        + ". "
        + StringUtils.capitalize(naming(first.message()))
        + ".";
  }

  /** Whether the logs show no trouble at all. */
  public boolean isQuiet() {
    return findings.isEmpty()
        && hazards.isEmpty()
        && incidents.harmful().isEmpty()
        && failures() == 0;
  }

  private long failures() {
    return peers.stream().mapToLong(peer -> peer.timeouts() + peer.errors()).sum();
  }

  /** Such as {@code 2 findings (misdelivery), 1 incident (response-timeout)}. */
  public String verdict() {
    if (isQuiet()) {
      return (blindSpots.isEmpty() && warnings.isEmpty()
              ? "nothing found"
              : "no errors seen, but the logs could not show every fault")
          + (incidents.listed().isEmpty()
              ? ""
              : "; " + Names.count(incidents.listed().size(), "harmless event"));
    }
    List<String> parts = new ArrayList<>();
    addCount(parts, "finding", findings.stream().map(LogFinding::kind));
    addCount(parts, "incident", incidents.harmful().stream().map(each -> Names.of(each.cause())));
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
        + (counts.unknownErrors() == 0
            ? ""
            : " lnetlab does not know "
                + Names.count(counts.unknownErrors(), "error")
                + " among them.")
        + (nodes.isEmpty() ? "" : " The driver is taken to be " + nodes + ".")
        + (clocks.isEmpty()
            ? ""
            : " The transfers show a skew of the clocks, which is allowed for:  "
                + Names.some(clocks)
                + ".");
  }
}
