package lnetlab.node.actor;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import lnetlab.lnd.Effects;
import lnetlab.lnd.PartEvent;

/** Gives an actor's part its turns, and collects its effects. Each actor has its own. */
final class Turns {
  private final Effects effects = new Effects();
  private final List<Step.Effect> scratch = new ArrayList<>();
  private final long address;

  Turns(long address) {
    this.address = address;
  }

  /** Lets the part take the event, and any more that come next for it. Gives what is left then. */
  <E extends PartEvent> Step take(E first, Step rest, Class<E> type, BiConsumer<E, Effects> part) {
    E event = first;
    Step step = rest;
    while (true) {
      effects.begin(step.view(), address);
      part.accept(event, effects);
      step = step.after(effects, scratch);
      if (step.address() != address) {
        return step;
      }
      event = type.cast(step.event());
      step = step.rest();
    }
  }
}
