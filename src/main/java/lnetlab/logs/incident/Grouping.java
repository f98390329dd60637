package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** Gathers tallies into incidents, and puts those in order. */
final class Grouping {
  private static final int MOST_LISTED = 500;

  /** The console's longest quiet window. Lines further apart are not taken for one event. */
  static final long NEAR = 10 * Time.MINUTE;

  private record Name(Cause cause, @Nullable String nid) {}

  private final List<SymptomCount> tallies;
  private final Map<String, String> owners;
  private final Map<String, String> nidsByAddress = new HashMap<>();
  private final Map<Name, Group> groups = new LinkedHashMap<>();

  /** Only the first few of each node, so that many incidents cannot make the work quadratic. */
  private final Map<String, List<Group>> ofNodes = new HashMap<>();

  Grouping(List<SymptomCount> tallies, Map<String, String> owners) {
    this.tallies =
        tallies.stream().sorted(Comparator.comparingLong(tally -> tally.span.first())).toList();
    this.owners = owners;
    Stream.concat(
            tallies.stream().map(tally -> tally.key.subject()), owners.keySet().stream().sorted())
        .filter(subject -> subject != null && subject.contains("@"))
        .forEach(nid -> nidsByAddress.putIfAbsent(nid.substring(0, nid.indexOf('@')), nid));
  }

  Incidents incidents() {
    weighing(Symptom.Weight.FAULT).forEach(tally -> join(groupOf(tally), tally));
    // An echo that names a peer may make the incident which the others then join.
    weighing(Symptom.Weight.ECHO)
        .sorted(
            Comparator.comparing(
                tally -> !namesPeer(tally) || tally.symptom().cause() == Cause.OTHER))
        .forEach(tally -> join(homeOf(tally).orElseGet(() -> groupOf(tally)), tally));
    weighing(Symptom.Weight.RECOVERY)
        .forEach(tally -> about(nidOf(tally)).forEach(group -> group.recoverBy(tally)));
    List<Group> ranked = Accusations.rank(List.copyOf(groups.values()), owners);
    List<Group> listed = ranked.subList(0, Math.min(MOST_LISTED, ranked.size()));
    return new Incidents(
        IntStream.range(0, listed.size())
            .mapToObj(index -> listed.get(index).toIncident(rootOf(listed, index)))
            .toList(),
        ranked.size() - listed.size(),
        CommonGround.of(ranked, owners),
        owners);
  }

  private Stream<SymptomCount> weighing(Symptom.Weight weight) {
    return tallies.stream().filter(tally -> tally.symptom().weight() == weight);
  }

  /** socklnd names some peers by their address alone. */
  private @Nullable String nidOf(SymptomCount tally) {
    String subject = tally.key.subject();
    return subject == null || subject.contains("@") ? subject : nidsByAddress.get(subject);
  }

  private boolean namesPeer(SymptomCount tally) {
    return nidOf(tally) != null && !tally.key.own();
  }

  private Group groupOf(SymptomCount tally) {
    Cause cause = tally.symptom().cause();
    String nid = cause == Cause.OTHER ? null : nidOf(tally);
    return groups.computeIfAbsent(new Name(cause, nid), name -> new Group(cause, nid));
  }

  private void join(Group group, SymptomCount tally) {
    List<Group> ofNode = ofNodes.computeIfAbsent(tally.node(), unused -> new ArrayList<>());
    if (!group.nodes.contains(tally.node()) && ofNode.size() < MOST_LISTED) {
      ofNode.add(group);
    }
    group.add(tally);
  }

  /** Root cause first. */
  private Stream<Group> about(@Nullable String nid) {
    return Stream.of(Cause.values())
        .filter(cause -> nid != null)
        .map(cause -> groups.get(new Name(cause, nid)))
        .filter(Objects::nonNull);
  }

  /**
   * The incident about an echo's NID or, if it names no peer, one that its node logged about then.
   */
  private Optional<Group> homeOf(SymptomCount echo) {
    Optional<Group> named =
        about(nidOf(echo))
            .filter(group -> !echo.key.own() || group.cause == Cause.LOCAL_LINK_DOWN)
            .filter(
                group ->
                    echo.symptom().cause() != Cause.OTHER || group.span.gapTo(echo.span) <= NEAR)
            .findFirst();
    if (named.isPresent() || namesPeer(echo)) {
      return named;
    }
    String farNet = echo.key.farNet();
    return ofNodes.getOrDefault(echo.node(), List.of()).stream()
        // Lost health and lost routes last, and are told of for as long.
        .filter(group -> echo.key.own() || farNet != null || group.span.gapTo(echo.span) <= NEAR)
        .filter(group -> farNet == null ? mayBring(group, echo) : isRouterTo(group, farNet))
        .min(
            Comparator.comparingLong((Group group) -> group.span.gapTo(echo.span))
                .thenComparing(group -> group.cause));
  }

  /**
   * An unknown error is not explained by being near another, except that a failed start has many.
   */
  private static boolean mayBring(Group group, SymptomCount echo) {
    return echo.symptom().equals(Sightings.UNKNOWN_ERROR)
        ? group.cause == Cause.LOCAL_LINK_DOWN
            && group.nid == null
            && group.span.gapTo(echo.span) <= Time.SECOND
        : group.cause != Cause.OTHER;
  }

  private static boolean isRouterTo(Group group, String farNet) {
    return group.cause == Cause.ROUTER_DOWN
        && (group.farNets.isEmpty() || group.farNets.contains(farNet));
  }

  private static @Nullable Integer rootOf(List<Group> ranked, int index) {
    for (int root = 0; root < index; root++) {
      if (explains(ranked.get(root), ranked.get(index))) {
        return root;
      }
    }
    return null;
  }

  private static boolean explains(Group root, Group later) {
    if (later.cause == Cause.BAD_CHECKSUM
        || later.cause == Cause.OTHER
        || root.span.gapTo(later.span) > NEAR) {
      return false;
    }
    return (later.nid != null
            && (later.nid.equals(root.nid) || root.farNets.contains(Template.netOf(later.nid))))
        || (root.cause == Cause.LOCAL_LINK_DOWN
            && later.cause != Cause.LOCAL_LINK_DOWN
            && root.nodes.containsAll(later.nodes));
  }
}
