package lnetlab.node.actor;

import static java.util.Objects.requireNonNull;

import java.util.List;
import lnetlab.lnd.Address;
import lnetlab.lnd.Effects;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.PartEvent;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a node's step. It passes from actor to actor, and only the one that has it is at
 * work, so a node does one thing at a time and in the model's order.
 *
 * @param pending the effects that are still to be carried out, the next one first
 * @param forNode effects that the node never answers, the latest first. They wait here for its next
 *     turn, which spares two messages for each.
 */
record Step(Effects.View view, @Nullable Effect pending, @Nullable Effect forNode) {
  /** An immutable list of effects. */
  record Effect(long address, PartEvent event, @Nullable Effect next) {}

  /** This step after a part's turn: the effects in its buffer come before all that were waiting. */
  Step after(Effects effects, List<Effect> scratch) {
    Effect rest = pending;
    Effect waiting = forNode;
    while (effects.next()) {
      scratch.add(new Effect(effects.address(), (PartEvent) effects.event(), null));
    }
    for (int i = scratch.size() - 1; i >= 0; i--) {
      rest = new Effect(scratch.get(i).address(), scratch.get(i).event(), rest);
    }
    scratch.clear();
    for (; rest != null && rest.event() instanceof NodeEvent.OneWay; rest = rest.next()) {
      waiting = new Effect(rest.address(), rest.event(), waiting);
    }
    return new Step(effects.view(), rest, waiting);
  }

  /** Where the step must go next. With nothing pending, that is the node. */
  long address() {
    return pending == null ? Address.of(Address.Level.NODE, 0, 0, 0) : pending.address();
  }

  PartEvent event() {
    return requireNonNull(pending).event();
  }

  /** The step without its next effect. */
  Step rest() {
    return new Step(view, requireNonNull(pending).next(), forNode);
  }
}
