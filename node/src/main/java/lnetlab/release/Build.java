package lnetlab.release;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.state.Constant;

/**
 * A release of Lustre, with some fixes switched by hand.
 *
 * @param switched the fixes that it has although its release lacks them, or the other way round
 */
public record Build(Release release, List<Fix> switched) implements Constant {
  public static Build of(Release release) {
    return new Build(release, List.of());
  }

  public boolean has(Fix fix) {
    return fix.isIn(release) != switched.contains(fix);
  }

  public Build with(Fix fix) {
    return having(fix, true);
  }

  public Build without(Fix fix) {
    return having(fix, false);
  }

  private Build having(Fix fix, boolean wanted) {
    Stream<Fix> others = switched.stream().filter(other -> !other.equals(fix));
    return new Build(
        release,
        Stream.concat(others, Stream.of(fix).filter(each -> each.isIn(release) != wanted))
            .sorted(Comparator.comparing(Fix::toString))
            .toList());
  }

  /** Its fixes from one enum, as a set that is quick to ask. */
  public <F extends Enum<F> & Fix> Set<F> fixesOf(Class<F> type) {
    Set<F> fixes = EnumSet.allOf(type);
    fixes.removeIf(fix -> !has(fix));
    return Collections.unmodifiableSet(fixes);
  }

  /** Its changes, as a set that is quick to ask. */
  public Set<Change> changes() {
    return Collections.unmodifiableSet(
        Stream.of(Change.values())
            .filter(change -> change.isIn(release))
            .collect(Collectors.toCollection(() -> EnumSet.noneOf(Change.class))));
  }

  /** The release and how this build differs from it, as in {@code 2.15.60 +purge-peer}. */
  @Override
  public String toString() {
    return release
        + switched.stream()
            .map(fix -> (has(fix) ? " +" : " -") + fix)
            .collect(Collectors.joining());
  }
}
