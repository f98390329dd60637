package lnetlab.lnet;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/**
 * Answers selection's questions from the policies. Where two name the same thing, the later wins.
 */
public record Policies(List<Udsp> all) {
  static final Policies NONE = new Policies(List.of());

  /** One with the same patterns as another replaces it. A position past the end appends. */
  Policies with(Udsp policy, int position) {
    List<Udsp> more = new ArrayList<>(all);
    more.removeIf(policy::hasPatternsOf);
    more.add(position < 0 ? more.size() : Math.min(position, more.size()), policy);
    return new Policies(List.copyOf(more));
  }

  /** A position below 0 deletes all. */
  Policies without(int position) {
    return position < 0
        ? NONE
        : new Policies(
            IntStream.range(0, all.size()).filter(i -> i != position).mapToObj(all::get).toList());
  }

  /** The priority of a local interface or, with {@code net}, of its net. */
  public long ofSource(Nid nid, boolean net) {
    long priority = Udsp.NO_PRIORITY;
    for (Udsp policy : all) {
      if (policy.destination() == null && names(policy.source(), nid, net)) {
        priority = policy.priority();
      }
    }
    return priority;
  }

  /** The priority of a peer's interface or, with {@code net}, of its net. */
  public long ofDestination(Nid nid, boolean net) {
    long priority = Udsp.NO_PRIORITY;
    for (Udsp policy : all) {
      if (policy.source() == null
          && policy.router() == null
          && names(policy.destination(), nid, net)) {
        priority = policy.priority();
      }
    }
    return priority;
  }

  public boolean prefersSource(Nid destination, Nid source) {
    return !all.isEmpty()
        && all.stream()
            .anyMatch(
                policy ->
                    matches(policy.destination(), destination) && matches(policy.source(), source));
  }

  public boolean prefersRouter(Nid destination, Nid router) {
    return !all.isEmpty()
        && all.stream()
            .anyMatch(
                policy ->
                    matches(policy.destination(), destination) && matches(policy.router(), router));
  }

  private static boolean names(@Nullable NidPattern pattern, Nid nid, boolean net) {
    return pattern != null && pattern.namesNets() == net && pattern.matches(nid);
  }

  private static boolean matches(@Nullable NidPattern pattern, Nid nid) {
    return pattern != null && pattern.matches(nid);
  }
}
