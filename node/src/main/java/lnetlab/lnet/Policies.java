package lnetlab.lnet;

import java.util.List;
import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/**
 * Answers selection's questions from the policies. Where two name the same thing, the later wins.
 */
public record Policies(List<Udsp> all) {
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
