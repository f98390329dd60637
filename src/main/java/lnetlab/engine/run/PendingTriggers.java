package lnetlab.engine.run;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.NamedTimes;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.plan.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Knows which triggers have yet to come, and which of them a fault waits for.
 *
 * <p>A search copies it at every branch, so its sets of numbers are immutable and can be shared.
 */
final class PendingTriggers implements State {
  private Triggers triggers;

  /** The faults that have begun or fired. */
  @NotHashed("holding has all of it that matters")
  private BigInteger fired = BigInteger.ZERO;

  /** The triggers whose faults have begun or fired, and which have not been abandoned. */
  private BigInteger holding = BigInteger.ZERO;

  @NotHashed("it follows from the named times")
  private BigInteger metGroups = BigInteger.ZERO;

  @NotHashed("it follows from the named times")
  private int unresolved;

  PendingTriggers(List<Trigger> all) {
    triggers = new Triggers(all);
    unresolved = all.size();
  }

  List<Trigger> all() {
    return triggers.all();
  }

  boolean any() {
    return unresolved > 0;
  }

  List<Trigger> unresolved(NamedTimes namedTimes) {
    return any()
        ? all().stream().filter(trigger -> !namedTimes.isKnown(trigger.slot())).toList()
        : List.of();
  }

  void replan(List<Trigger> longer, NamedTimes namedTimes) {
    if (!longer.equals(all())) {
      triggers = new Triggers(longer);
      metGroups = BigInteger.ZERO;
      holding = BigInteger.ZERO;
      IntStream.range(0, fired.bitLength()).filter(fired::testBit).forEach(this::hold);
    }
    unresolved = longer.size();
    unresolved = unresolved(namedTimes).size();
  }

  /** A named time has become known. */
  void onKnown(int slot) {
    unresolved -= triggers.sets(slot) ? 1 : 0;
  }

  /** Gives each trigger that waits for this, the first time that it happens. */
  void forEachMetBy(OpEvent.Occurrence occurrence, Consumer<Trigger> action) {
    triggers.forEachGroupMetBy(
        occurrence,
        group -> {
          if (!metGroups.testBit(group.get(0).slot())) {
            metGroups = metGroups.setBit(group.get(0).slot());
            group.forEach(action);
          }
        });
  }

  void onBegunOrEnded(int fault) {
    fired = fired.setBit(fault);
    hold(fault);
  }

  void onFired(int fault) {
    if (!fired.testBit(fault)) {
      onBegunOrEnded(fault);
    }
  }

  private void hold(int fault) {
    triggers.releasing(fault).forEach(trigger -> holding = holding.setBit(trigger));
  }

  /** A trigger that has not come, and for which a fault holds something. */
  @Nullable Trigger holding(NamedTimes namedTimes) {
    for (; holding.signum() != 0; holding = holding.clearBit(holding.getLowestSetBit())) {
      Trigger trigger = triggers.all().get(holding.getLowestSetBit());
      if (!namedTimes.isKnown(trigger.slot())) {
        return trigger;
      }
    }
    return null;
  }
}
