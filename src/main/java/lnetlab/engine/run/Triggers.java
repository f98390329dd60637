package lnetlab.engine.run;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntLists;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import lnetlab.core.address.OpIndex;
import lnetlab.core.state.Constant;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.plan.Trigger;

/** A scenario's triggers, by what they wait for and by the fault that they end. */
final class Triggers implements Constant {
  private final Map<OpEvent, OpIndex<List<Trigger>>> byEvent = new EnumMap<>(OpEvent.class);
  private final Map<Integer, IntList> byFault = new HashMap<>();
  private final List<Trigger> all;
  private final IntOpenHashSet namedTimes = new IntOpenHashSet();

  Triggers(List<Trigger> all) {
    this.all = all;
    for (int index = 0; index < all.size(); index++) {
      Trigger trigger = all.get(index);
      namedTimes.add(trigger.slot());
      byEvent
          .computeIfAbsent(trigger.event(), unused -> new OpIndex<>())
          .computeIfAbsent(trigger.op(), ArrayList::new)
          .add(trigger);
      byFault.computeIfAbsent(trigger.releases(), unused -> new IntArrayList()).add(index);
    }
  }

  List<Trigger> all() {
    return all;
  }

  boolean sets(int slot) {
    return namedTimes.contains(slot);
  }

  /** Gives the triggers that wait for this, in groups that wait for the very same thing. */
  void forEachGroupMetBy(OpEvent.Occurrence occurrence, Consumer<List<Trigger>> action) {
    OpIndex<List<Trigger>> waiting = byEvent.get(occurrence.event());
    if (waiting != null) {
      waiting.forEachSelecting(occurrence.op(), action);
    }
  }

  /** The indexes of the triggers that end a fault, or let go of what it holds. */
  IntList releasing(int fault) {
    IntList triggers = byFault.get(fault);
    return triggers == null ? IntLists.EMPTY_LIST : triggers;
  }
}
