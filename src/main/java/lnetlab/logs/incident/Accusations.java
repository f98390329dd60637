package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** Weighs what the nodes say of each other, since the one that is accused may have a log too. */
final class Accusations {
  /** Only the first incidents are weighed against each other. */
  private static final int MOST_WEIGHED = 500;

  /** Two nodes that lose each other say so within this. One that was frozen says it on waking. */
  private static final long AT_ONCE = 5 * Time.SECOND;

  /** By cause, then by how well it is attested, and then the earliest. */
  private static final Comparator<Group> ROOT_FIRST =
      Comparator.comparing((Group group) -> group.routine)
          .thenComparing(Accusations::placeOf)
          .thenComparing(group -> !group.isFirm())
          .thenComparing(group -> group.nid == null)
          .thenComparingInt(group -> -group.nodes.size())
          .thenComparingLong(group -> group.span.first());

  private final List<Group> weighed;
  private final Map<String, String> owners;

  private Accusations(List<Group> weighed, Map<String, String> owners) {
    this.weighed = weighed;
    this.owners = owners;
  }

  /** Root cause first. An accusation that the logs refute becomes evidence for its true cause. */
  static List<Group> rank(List<Group> groups, Map<String, String> owners) {
    List<Group> ranked = new ArrayList<>(groups);
    ranked.sort(ROOT_FIRST);
    Accusations blame =
        new Accusations(ranked.subList(0, Math.min(MOST_WEIGHED, ranked.size())), owners);
    for (Group suspect : List.copyOf(blame.weighed)) {
      blame
          .truerThan(suspect)
          .ifPresent(
              root -> {
                root.absorb(suspect);
                blame.weighed.remove(suspect);
              });
    }
    ranked.sort(ROOT_FIRST);
    return ranked;
  }

  /**
   * Clients that are cut off try a server's partner too, so a mere hint of a failover comes late.
   */
  private static Cause placeOf(Group group) {
    return group.cause == Cause.FAILOVER && !group.isFirm() ? Cause.EVICTION : group.cause;
  }

  private Optional<Group> truerThan(Group suspect) {
    if (suspect.routine || !suspect.cause.isSilence() || ownerOf(suspect) == null) {
      return Optional.empty();
    }
    return weighed.stream()
        .filter(
            root ->
                !root.equals(suspect)
                    && root.cause.isSilence()
                    && root.isFirm()
                    && root.nid != null)
        .filter(
            root ->
                root.span.isComparableTo(suspect.span)
                    && root.span.gapTo(suspect.span) <= Time.HOUR)
        .filter(root -> liesBehind(root, suspect) || wasFrozen(root, suspect))
        .findFirst();
  }

  /** A router marks a net down when nobody there speaks, and its routes go down though it works. */
  private boolean liesBehind(Group root, Group router) {
    return router.cause == Cause.ROUTER_DOWN
        && root.cause == Cause.PEER_UNREACHABLE
        && router.farNets.contains(Template.netOf(Objects.toString(root.nid)))
        && ownerOf(root) != null
        && !Objects.equals(ownerOf(root), ownerOf(router))
        && weighed.stream().noneMatch(other -> showsUnreachable(other, router))
        && weighed.stream()
            .anyMatch(
                other -> other.cause == Cause.ROUTER_DOWN && root.nodes.contains(ownerOf(other)));
  }

  private boolean showsUnreachable(Group other, Group router) {
    return other.cause == Cause.PEER_UNREACHABLE
        && other.isFirm()
        && Objects.equals(ownerOf(other), ownerOf(router))
        && !Collections.disjoint(other.nodes, router.nodes);
  }

  /** The only accuser had itself been silent to the accused for some time, as a frozen node is. */
  private boolean wasFrozen(Group root, Group suspect) {
    return suspect.nodes.size() == 1
        && suspect.nodes.contains(ownerOf(root))
        && root.nodes.contains(ownerOf(suspect))
        && root.span.first() + AT_ONCE < suspect.span.first();
  }

  private @Nullable String ownerOf(Group group) {
    return group.nid == null ? null : owners.get(group.nid);
  }
}
