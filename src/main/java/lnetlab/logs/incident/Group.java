package lnetlab.logs.incident;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.logs.LogLine;
import org.jspecify.annotations.Nullable;

/** An incident that is being put together. */
final class Group {
  private static final int MOST_LINES = 20;

  final Cause cause;
  final @Nullable String nid;

  /** Whether it hurt nothing. */
  final boolean routine;

  final Set<String> nodes = new LinkedHashSet<>();
  final Set<String> farNets = new TreeSet<>();
  Period span = Period.UNKNOWN;

  private final List<SymptomCount> tallies = new ArrayList<>();
  private @Nullable SymptomCount recovery;

  Group(Cause cause, @Nullable String nid, boolean routine) {
    this.routine = routine;
    this.cause = cause;
    this.nid = nid;
  }

  void add(SymptomCount tally) {
    tallies.add(tally);
    // What a node says of itself makes it no witness against a peer.
    if (nodes.isEmpty() || !tally.key.own() || cause == Cause.LOCAL_LINK_DOWN) {
      nodes.add(tally.node());
    }
    span = span.with(tally.span);
    if (tally.key.farNet() != null) {
      farNets.add(tally.key.farNet());
    }
  }

  /** The other's lines become evidence, but its nodes are no witnesses of this. */
  void absorb(Group other) {
    tallies.addAll(other.tallies);
    span = span.with(other.span);
  }

  /** A recovery counts if it comes after the trouble that its node logged had begun. */
  void recoverBy(SymptomCount tally) {
    if (nodes.contains(tally.node())
        && tally.span.isComparableTo(span)
        && tally.span.last() > span.first()
        && (recovery == null || tally.span.last() > recovery.span.last())) {
      recovery = tally;
    }
  }

  /** Whether some message of it is enough for an incident. */
  boolean isFirm() {
    return lead().is(Symptom.Weight.FAULT) || lead().is(Symptom.Weight.CONTEXT);
  }

  SymptomCount lead() {
    return tallies.get(0);
  }

  Stream<SymptomCount> tallies() {
    return tallies.stream();
  }

  /** If all it has is that both ends of some sends lost health, either of them may be at fault. */
  private Optional<Doubt> eitherEnd() {
    return isFirm()
            || cause != Cause.PEER_UNREACHABLE
            || tallies()
                .anyMatch(
                    tally -> !tally.key.own() && !tally.symptom().meaning().endsWith("lost health"))
        ? Optional.empty()
        : tallies().flatMap(tally -> Stream.ofNullable(tally.symptom().doubt())).findFirst();
  }

  Incident toIncident(@Nullable Integer follows, boolean shown) {
    Symptom lead = lead().symptom();
    Map<String, List<SymptomCount>> kinds =
        tallies.stream()
            .collect(
                Collectors.groupingBy(this::meaningOf, LinkedHashMap::new, Collectors.toList()));
    Doubt doubt = eitherEnd().orElse(requireNonNullElse(lead.doubt(), cause.doubt()));
    String blamed = eitherEnd().isPresent() ? null : nid;
    String next =
        routine
            ? "It hurt nothing."
            : shown || lead.equals(Sightings.UNKNOWN_ERROR) ? cause.advice() : doubt.describe();
    String advice =
        (follows == null ? "" : "Deal with incident " + (follows + 1) + " first. ")
            + (lead.advice() + " " + next).strip();
    return new Incident(
        cause,
        blamed,
        shown ? Incident.Certainty.SHOWN : Incident.Certainty.POSSIBLE,
        routine,
        lead.kind().isEmpty() ? null : lead.kind(),
        routine ? List.of() : shown ? cause.suspects() : doubt.suspects(),
        countOf(tallies),
        span,
        message(lead()),
        advice
            .replace("{nid}'", Objects.toString(nid, "NID") + "'")
            .replace("{nid}", Objects.toString(nid, "the peer")),
        List.copyOf(nodes),
        kinds.entrySet().stream()
            .limit(MOST_LINES)
            .map(kind -> new Incident.Evidence(countOf(kind.getValue()), kind.getKey()))
            .toList(),
        cited(List.copyOf(kinds.values())),
        List.copyOf(farNets),
        follows);
  }

  Stream<Incidents.Moment> moments(int index) {
    Set<String> told = new HashSet<>();
    return Stream.concat(tallies(), Stream.ofNullable(recovery))
        .filter(tally -> tally.span.isKnown() && told.add(tally.node() + meaningOf(tally)))
        .limit(MOST_LINES)
        .map(
            tally ->
                new Incidents.Moment(
                    tally.is(Symptom.Weight.RECOVERY) ? tally.span.last() : tally.span.first(),
                    tally.node(),
                    meaningOf(tally),
                    index));
  }

  private static long countOf(List<SymptomCount> some) {
    return some.stream().mapToLong(tally -> tally.count).sum();
  }

  private String message(SymptomCount lead) {
    String seen =
        nodes.size() == 1 || cause == Cause.EVICTION
            ? ""
            : ", as " + Names.count(nodes.size(), "node") + " logged";
    return meaningOf(lead) + seen + (recovery == null ? "" : "; later " + meaningOf(recovery));
  }

  private String meaningOf(SymptomCount tally) {
    String subject = tally.key.subject();
    boolean isMine = subject != null && nid != null && nid.startsWith(subject + "@");
    String meaning =
        tally
            .symptom()
            .meaning()
            .replace("own {nid}", subject == null ? "own interface" : "own {nid}")
            .replace("{nid}", Objects.toString(isMine ? nid : subject, "a peer"))
            .replace("{target}", tally.key.target().isEmpty() ? "a target" : tally.key.target())
            .replace("{net}", Objects.toString(tally.key.farNet(), "a net"));
    return tally.key.function().isEmpty() ? meaning : meaning + " by " + tally.key.function();
  }

  /** The first line of each kind, then the second of each, and so on. */
  private List<LogLine> cited(List<List<SymptomCount>> kinds) {
    List<List<LogLine>> ofKinds =
        kinds.stream()
            .limit(MOST_LINES)
            .map(
                kind ->
                    kind.stream().flatMap(tally -> tally.lines.stream()).limit(MOST_LINES).toList())
            .toList();
    Set<LogLine> lines = new LinkedHashSet<>();
    for (int round = 0; round < MOST_LINES; round++) {
      for (List<LogLine> kind : ofKinds) {
        if (round < kind.size() && lines.size() < MOST_LINES) {
          lines.add(kind.get(round));
        }
      }
    }
    return Stream.concat(
            lines.stream(), Stream.ofNullable(recovery).map(tally -> tally.lines.get(0)))
        .sorted(Comparator.comparing(LogLine::file).thenComparingLong(LogLine::number))
        .toList();
  }
}
