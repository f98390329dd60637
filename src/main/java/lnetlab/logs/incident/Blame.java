package lnetlab.logs.incident;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Weighs what the nodes say of each other. */
final class Blame {
  private final List<Group> groups;
  private final Map<String, String> owners;

  Blame(List<Group> groups, Map<String, String> owners) {
    this.groups = groups;
    this.owners = owners;
  }

  List<Group> rank() {
    return groups.stream()
        .sorted(
            Comparator.comparing((Group group) -> group.cause)
                .thenComparing(group -> group.nid == null || owners.isEmpty())
                .thenComparing(group -> !group.isFirm())
                .thenComparingInt(group -> -group.nodes.size())
                .thenComparingLong(group -> group.span.first()))
        .toList();
  }
}
