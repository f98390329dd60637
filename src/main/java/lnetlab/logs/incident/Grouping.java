package lnetlab.logs.incident;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** Gathers tallies into incidents, and puts those in order. */
final class Grouping {
  private static final int MOST_LISTED = 500;
  private static final int MOST_MOMENTS = 200;
  private static final int MOST_ASIDES = 5;

  /** The console's longest quiet window. Lines further apart are not taken for one event. */
  static final long NEAR = 10 * Time.MINUTE;

  /**
   * @param kind that of an eviction, or else whether it is routine
   */
  private record Name(Cause cause, @Nullable String nid, String kind) {}

  private final List<SymptomCount> tallies;
  private final Map<String, String> owners;
  private final Set<String> routers;
  private final Map<String, List<String>> nidsByNode = new HashMap<>();
  private final Map<String, String> nidsByAddress = new HashMap<>();
  private final Map<Name, Group> groups = new LinkedHashMap<>();
  private final Map<String, List<Group>> evictionsByTarget = new HashMap<>();

  // These two hold only the first few of each node, so that much trouble cannot make the work
  // quadratic.
  private final Map<String, List<Group>> ofNodes = new HashMap<>();
  private final Map<String, List<SymptomCount>> troubles = new HashMap<>();

  Grouping(List<SymptomCount> tallies, Map<String, String> owners, Set<String> routers) {
    this.tallies =
        tallies.stream().sorted(Comparator.comparingLong(tally -> tally.span.first())).toList();
    this.owners = owners;
    this.routers = routers;
    owners.forEach(
        (nid, node) -> nidsByNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(nid));
    Stream.concat(
            tallies.stream().map(tally -> tally.key.subject()), owners.keySet().stream().sorted())
        .filter(subject -> subject != null && subject.contains("@"))
        .forEach(nid -> nidsByAddress.putIfAbsent(nid.substring(0, nid.indexOf('@')), nid));
    this.tallies.stream()
        .filter(tally -> tally.is(Symptom.Weight.FAULT) || tally.is(Symptom.Weight.ECHO))
        .forEach(tally -> addFirstFew(troubles, tally.node(), tally));
  }

  private static <T> void addFirstFew(Map<String, List<T>> lists, String key, T item) {
    List<T> list = lists.computeIfAbsent(key, unused -> new ArrayList<>());
    if (list.size() < MOST_LISTED) {
      list.add(item);
    }
  }

  Incidents incidents() {
    Stream.concat(failovers(), weighing(Symptom.Weight.FAULT))
        .forEach(tally -> join(groupOf(tally), tally));
    Map<Boolean, List<SymptomCount>> contexts =
        weighing(Symptom.Weight.CONTEXT).collect(Collectors.partitioningBy(this::isNearTrouble));
    requireNonNull(contexts.get(true)).forEach(tally -> join(homeOfContext(tally), tally));
    // An echo that names a peer may make the incident which the others then join.
    weighing(Symptom.Weight.ECHO)
        .sorted(
            Comparator.comparing((SymptomCount tally) -> tally.symptom().cause() == Cause.OTHER)
                .thenComparing(tally -> !namesPeer(tally)))
        .forEach(tally -> join(homeOf(tally).orElseGet(() -> groupOf(tally)), tally));
    weighing(Symptom.Weight.ROUTINE).forEach(tally -> groupOf(tally).add(tally));
    weighing(Symptom.Weight.RECOVERY)
        .forEach(
            tally ->
                (tally.symptom().equals(HostSymptoms.LINK_BACK)
                        ? near(tally).filter(group -> group.cause == Cause.LOCAL_LINK_DOWN)
                        : about(nidOf(tally)))
                    .forEach(group -> group.recoverBy(tally)));

    List<Group> ranked = Accusations.rank(List.copyOf(groups.values()), owners);
    List<Group> listed = ranked.subList(0, Math.min(MOST_LISTED, ranked.size()));
    Proof proof = new Proof(listed, owners, troubles);
    return new Incidents(
        IntStream.range(0, listed.size())
            .mapToObj(
                index -> {
                  Integer root = rootOf(listed, index);
                  return listed
                      .get(index)
                      .toIncident(root, proof.shows(listed.get(index), root != null));
                })
            .toList(),
        ranked.size() - listed.size(),
        CommonGround.of(ranked.stream().filter(group -> !group.routine).toList(), owners),
        owners,
        IntStream.range(0, listed.size())
            .boxed()
            .flatMap(index -> listed.get(index).moments(index))
            .limit(MOST_MOMENTS)
            .sorted(Comparator.comparingLong(Incidents.Moment::time))
            .toList(),
        requireNonNull(contexts.get(false)).stream()
            .filter(
                tally ->
                    tally.symptom().cause() == Cause.STORAGE_STALL
                        || tally.symptom().cause() == Cause.OUT_OF_MEMORY)
            .limit(MOST_ASIDES)
            .map(
                tally ->
                    tally.lines.get(0).place()
                        + ": "
                        + tally.symptom().meaning()
                        + ", but Lustre there logged no trouble about then")
            .toList());
  }

  private Stream<SymptomCount> weighing(Symptom.Weight weight) {
    return tallies.stream().filter(tally -> tally.is(weight));
  }

  /** A connection that was lost at one NID and restored at another. */
  private Stream<SymptomCount> failovers() {
    Map<List<String>, SymptomCount> lost = new HashMap<>();
    List<SymptomCount> moves = new ArrayList<>();
    for (SymptomCount tally : tallies) {
      List<String> connection = List.of(tally.node(), tally.key.target());
      SymptomCount before = lost.get(connection);
      if (tally.symptom().equals(TargetSymptoms.LOST) && !tally.key.target().isEmpty()) {
        lost.put(connection, tally);
      } else if (tally.symptom().equals(TargetSymptoms.RESTORED)
          && before != null
          && !Objects.equals(before.key.subject(), tally.key.subject())) {
        SymptomCount move =
            new SymptomCount(
                new SymptomCount.Key(
                    TargetSymptoms.MOVED,
                    tally.node(),
                    before.key.subject(),
                    false,
                    null,
                    "",
                    tally.key.target().replace("MGC", "the MGS")
                        + " came back at "
                        + tally.key.subject()));
        move.lines.add(tally.lines.get(0));
        move.span = tally.span;
        move.count = 1;
        moves.add(move);
      }
    }
    return moves.stream();
  }

  private boolean isNearTrouble(SymptomCount context) {
    return troubles.getOrDefault(context.node(), List.of()).stream()
        .anyMatch(
            trouble ->
                trouble.span.gapTo(context.span) <= NEAR
                    && (!trouble.span.isComparableTo(context.span)
                        || trouble.span.last() >= context.span.first() - Time.MINUTE));
  }

  /** A driver names its device, which gives the NID only if the node has just one. */
  private Group homeOfContext(SymptomCount context) {
    Cause cause = context.symptom().cause();
    List<String> own = nidsByNode.getOrDefault(context.node(), List.of());
    return near(context)
        .filter(group -> group.cause == cause)
        .findFirst()
        .orElseGet(
            () ->
                named(
                    cause,
                    cause == Cause.LOCAL_LINK_DOWN && own.size() == 1 ? own.get(0) : null,
                    ""));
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
    String nid =
        cause == Cause.OTHER || (tally.key.own() && cause != Cause.LOCAL_LINK_DOWN)
            ? null
            : nidOf(tally);
    if (tally.is(Symptom.Weight.ROUTINE)) {
      return groups.computeIfAbsent(
          new Name(cause, nid, "routine"), name -> new Group(cause, nid, true));
    }
    return named(
        cause == Cause.PEER_UNREACHABLE && nid != null && routers.contains(nid)
            ? Cause.ROUTER_DOWN
            : cause,
        nid,
        tally.symptom().kind());
  }

  private Group named(Cause cause, @Nullable String nid, String kind) {
    return groups.computeIfAbsent(new Name(cause, nid, kind), name -> new Group(cause, nid, false));
  }

  private void join(Group group, SymptomCount tally) {
    if (!group.nodes.contains(tally.node())) {
      addFirstFew(ofNodes, tally.node(), group);
    }
    if (group.cause == Cause.EVICTION && tally.is(Symptom.Weight.FAULT)) {
      addFirstFew(evictionsByTarget, tally.key.target(), group);
    }
    group.add(tally);
  }

  /** Root cause first, and no eviction. */
  private Stream<Group> about(@Nullable String nid) {
    return Stream.of(Cause.values())
        .filter(cause -> nid != null)
        .map(cause -> groups.get(new Name(cause, nid, "")))
        .filter(Objects::nonNull);
  }

  private Stream<Group> near(SymptomCount tally) {
    return ofNodes.getOrDefault(tally.node(), List.of()).stream()
        .filter(group -> group.span.gapTo(tally.span) <= NEAR);
  }

  /**
   * The incident about an echo's NID or, if it names no peer, one that its node logged about then.
   */
  private Optional<Group> homeOf(SymptomCount echo) {
    if (echo.symptom().cause() == Cause.EVICTION) {
      return evictionOf(echo);
    }
    Optional<Group> named =
        about(nidOf(echo))
            .filter(
                group ->
                    !echo.key.own()
                        || group.cause == Cause.LOCAL_LINK_DOWN
                        || (group.cause == echo.symptom().cause()
                            && group.span.gapTo(echo.span) <= NEAR))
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
            Comparator.comparing(
                    (Group group) ->
                        !echo.symptom().cause().isLocal() || group.cause != echo.symptom().cause())
                .thenComparingLong(group -> group.span.gapTo(echo.span))
                .thenComparing(group -> group.cause));
  }

  /**
   * The server's account of what a client tells: that of its NID or, if that is not known, the only
   * one by that target.
   */
  private Optional<Group> evictionOf(SymptomCount echo) {
    List<Group> byTarget =
        evictionsByTarget.getOrDefault(echo.key.target(), List.of()).stream()
            .distinct()
            .filter(
                group ->
                    group.nid == null
                        || owners.getOrDefault(group.nid, echo.node()).equals(echo.node()))
            .toList();
    return byTarget.stream()
        .filter(group -> byTarget.size() == 1 || owners.containsKey(group.nid))
        .min(Comparator.comparingLong(group -> group.span.gapTo(echo.span)))
        .filter(unused -> !echo.key.target().isEmpty())
        .or(
            () ->
                near(echo)
                    .filter(group -> group.cause == Cause.EVICTION && echo.key.target().isEmpty())
                    .findFirst());
  }

  /**
   * An unknown error is not explained by being near another, except that a failed start has many.
   */
  private static boolean mayBring(Group group, SymptomCount echo) {
    Cause own = echo.symptom().cause();
    if (echo.symptom().equals(Sightings.UNKNOWN_ERROR)) {
      return (group.cause == Cause.LOCAL_LINK_DOWN || group.cause == Cause.MODULE_MISMATCH)
          && group.nid == null
          && group.span.gapTo(echo.span) <= Time.SECOND;
    } else if (own == Cause.STORAGE_STALL) {
      // A thread's stack tells what it hangs on. Timeouts beside it may as well be its result.
      return group.cause.isLocal()
          || group.tallies().anyMatch(tally -> tally.is(Symptom.Weight.CONTEXT));
    } else if (own == Cause.MODULE_MISMATCH || own == Cause.OUT_OF_MEMORY) {
      return group.cause.isLocal();
    }
    return group.cause != Cause.OTHER && (group.cause != Cause.EVICTION || own == Cause.OTHER);
  }

  private static boolean isRouterTo(Group group, String farNet) {
    return group.cause == Cause.ROUTER_DOWN
        && (group.farNets.isEmpty() || group.farNets.contains(farNet));
  }

  private @Nullable Integer rootOf(List<Group> ranked, int index) {
    for (int root = 0; root < index; root++) {
      if (explains(ranked.get(root), ranked.get(index))) {
        return root;
      }
    }
    return null;
  }

  private boolean explains(Group root, Group later) {
    if (root.routine
        || later.routine
        || root.cause == Cause.EVICTION
        || later.cause == Cause.BAD_CHECKSUM
        || later.cause == Cause.OTHER
        || root.span.gapTo(later.span) > NEAR) {
      return false;
    }
    if (later.nid != null
        && (later.nid.equals(root.nid) || root.farNets.contains(Template.netOf(later.nid)))) {
      return true;
    }
    boolean struckItsNode = root.nodes.contains(owners.get(later.nid));
    if (later.cause == Cause.EVICTION) {
      // Whatever cut the client or the server off before the eviction is the outage behind it.
      return (struckItsNode
              || !Collections.disjoint(clientsOf(later), root.nodes)
              || (root.cause.isLocal() && !Collections.disjoint(later.nodes, root.nodes))
              || later.nodes.contains(owners.get(root.nid)))
          && (!root.span.isComparableTo(later.span) || root.span.first() <= later.span.last());
    }
    return root.cause.isLocal()
        && later.cause != root.cause
        && (struckItsNode || root.nodes.containsAll(later.nodes));
  }

  private static Set<String> clientsOf(Group eviction) {
    return eviction
        .tallies()
        .filter(tally -> tally.is(Symptom.Weight.ECHO))
        .map(SymptomCount::node)
        .collect(Collectors.toSet());
  }
}
