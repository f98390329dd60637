package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.io.Names;

/**
 * Points at the peer, router or rail that the troubles of several nodes, or with several, share.
 */
final class CommonGround {
  /** Two peers may well fail together, as the two servers of one enclosure do. */
  private static final int MANY_PEERS = 3;

  private CommonGround() {}

  static List<String> of(List<Group> ranked, Map<String, String> owners) {
    List<String> sentences = new ArrayList<>();
    if (!ranked.isEmpty()
        && ranked.get(0).nid != null
        && ranked.get(0).cause != Cause.EVICTION
        && ranked.get(0).nodes.size() > 1) {
      Group root = ranked.get(0);
      sentences.add(
          Names.count(root.nodes.size(), "node")
              + " point at the "
              + (root.cause == Cause.ROUTER_DOWN ? "router " : "same NID, ")
              + root.nid
              + ": "
              + Names.some(List.copyOf(root.nodes))
              + ".");
    }
    List<String> behindRouters =
        ranked.stream().flatMap(group -> group.farNets.stream()).distinct().toList();
    Map<String, List<Group>> byNet =
        ranked.stream()
            .filter(group -> group.nid != null && group.cause.isSilence())
            .collect(
                Collectors.groupingBy(
                    group -> Template.netOf(Objects.toString(group.nid)),
                    TreeMap::new,
                    Collectors.toList()));
    byNet.forEach(
        (net, ofNet) -> {
          List<Group> groups = silentTogether(ofNet, owners);
          List<String> peers =
              groups.stream().map(group -> Objects.toString(group.nid)).distinct().toList();
          if (peers.size() >= MANY_PEERS && !behindRouters.contains(net)) {
            sentences.add(rail(net, peers, groups));
          }
        });
    return sentences;
  }

  /** Those about the time of the first, except what only the first one's own node complains of. */
  private static List<Group> silentTogether(List<Group> ofNet, Map<String, String> owners) {
    Group first = ofNet.get(0);
    Set<String> accused = Collections.singleton(owners.get(first.nid));
    return ofNet.stream()
        .filter(
            group -> group.span.gapTo(first.span) <= Grouping.NEAR && !accused.equals(group.nodes))
        .toList();
  }

  private static String rail(String net, List<String> peers, List<Group> groups) {
    List<String> nodes = groups.stream().flatMap(group -> group.nodes.stream()).distinct().toList();
    if (groups.stream()
        .flatMap(Group::tallies)
        .allMatch(
            tally -> tally.symptom().is(Symptom.Trait.INDIRECT) || tally.key.subject() == null)) {
      return "%s fell silent together (%s), as seen from %s. Suspect what their traffic shares before each of them. These are their primary NIDs, and the traffic may have gone over another net."
          .formatted(Names.count(peers.size(), "peer"), Names.some(peers), Names.some(nodes));
    }
    return Names.count(peers.size(), "NID")
        + " on "
        + net
        + " fell silent ("
        + Names.some(peers)
        + "), "
        + (nodes.size() == 1
            ? "all as seen from " + nodes.get(0) + ". Suspect that node's own link to " + net
            : "as seen from " + Names.count(nodes.size(), "node") + ". Suspect the rail " + net)
        + ", or a switch or router on the way, before each of them.";
  }
}
