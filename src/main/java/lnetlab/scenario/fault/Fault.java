package lnetlab.scenario.fault;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import lnetlab.io.Names;
import lnetlab.scenario.spec.SpeltBy;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * A fault as a scenario file states it. Each kind is a record, whose components are its keys, and
 * so say how it is read and written. Its {@link Rules} say how chaos draws it and how it is
 * searched.
 */
@SpeltBy(FaultForm.class)
public interface Fault {
  Timing timing();

  /** Checks it, and says what the fabric and the nodes must know of it. */
  FaultPlan plan(FaultPlanner planner);

  /** Whether it did anything in a run. */
  boolean tookEffect(Evidence evidence);

  /** A few words for people, such as {@code power-off of server}. */
  String summary();

  /** The same fault with each of its times, operations and drivers passed through the rewrite. */
  Fault rewritten(Rewrite rewrite);

  /** Faults that each say one thing less, for the shrinker to try in its place. */
  default List<Fault> simpler() {
    return List.of();
  }

  default Persistence persistence() {
    return Persistence.STEADY;
  }

  default FaultKind kind() {
    return FaultKind.of(getClass());
  }

  /** What it is, without when, or which operation or node it strikes. */
  default String shape() {
    return Names.of(kind());
  }

  /** The operations that it is aimed at, if any. */
  default @Nullable String op() {
    return null;
  }

  /** Why it may have begun and still done nothing, if that can be said. */
  default Optional<String> whyIdle() {
    return Optional.empty();
  }

  /** The times that it states, in the order of their slots. */
  default Map<TimeKey, When> times() {
    Map<TimeKey, When> times = new TreeMap<>(Comparator.comparing(TimeKey::slot));
    rewritten(
        Rewrite.ofTimes(
            (key, when) -> when == null ? null : times.merge(key, when, (old, same) -> same)));
    return times;
  }

  default Fault with(TimeKey changed, When time) {
    return rewritten(Rewrite.ofTimes((key, when) -> key.equals(changed) ? time : when));
  }
}
